    // A backward-Euler spring and damper, which is stable at any gains and any step.
    static Vector3 Spring(Vector3 error, Vector3 velocity, float frequency, float damping, float h)
    {
        float kp = 9f * frequency * frequency, kd = 4.5f * frequency * damping;
        return (kp * error - (kd + kp * h) * velocity) / (1f + kd * h + kp * h * h);
    }
