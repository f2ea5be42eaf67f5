    // The shorter turn from one rotation to another, as an axis times an angle in radians.
    // Quaternion.ToAngleAxis is too coarse for small angles.
    static Vector3 Turn(Quaternion from, Quaternion to)
    {
        Quaternion turn = to * Quaternion.Inverse(from);
        Vector3 axis = new Vector3(turn.x, turn.y, turn.z) * Mathf.Sign(turn.w);
        float sine = axis.magnitude;
        return sine > 0f ? axis * (2f * Mathf.Atan2(sine, Mathf.Abs(turn.w)) / sine) : Vector3.zero;
    }
