#if ENABLE_INPUT_SYSTEM && !ENABLE_LEGACY_INPUT_MANAGER
    // The old Input class throws in a project that has only the Input System.
    void ReadInput()
    {
        var keys = UnityEngine.InputSystem.Keyboard.current;
        var pad = UnityEngine.InputSystem.Gamepad.current;
        bool left = keys != null && (keys.aKey.isPressed || keys.leftArrowKey.isPressed);
        bool right = keys != null && (keys.dKey.isPressed || keys.rightArrowKey.isPressed);
        bool jump = keys != null && keys.spaceKey.isPressed || pad != null && pad.buttonSouth.isPressed;
        float stick = pad != null ? pad.leftStick.ReadValue().x : 0f;
        SetInput(left == right ? stick : right ? 1f : -1f, jump);
    }
#else
    void ReadInput()
    {
        SetInput(Input.GetAxisRaw("Horizontal"), Input.GetButton("Jump"));
    }
#endif
