from locotune.cli import main

raise SystemExit(main())
