    float move;
    bool jumpHeld, jumpPressed;

    // The stick from -1 to 1, and the jump button. A press waits for the next fixed step.
    public void SetInput(float stick, bool jump)
    {
        move = stick;
        jumpPressed |= jump && !jumpHeld;
        jumpHeld = jump;
    }
