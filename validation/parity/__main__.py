import sys

from validation.parity import main

sys.exit(main())
