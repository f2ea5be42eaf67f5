    void Track(Vector3 carried, float h)
    {
        Vector3 error = target.position - body.position, turn = Turn(body.rotation, target.rotation);
        Vector3 push = Control(ref moving, error, Velocity(body) - carried, kp, ki, kd, filterTime, maxAcceleration, h);
        Vector3 twist = Control(ref turning, turn, body.angularVelocity,
            rotationKp, rotationKi, rotationKd, rotationFilterTime, maxAngularAcceleration, h);
        body.AddForce(push, ForceMode.Acceleration);
        body.AddTorque(twist, ForceMode.Acceleration);
    }

    struct Memory
    {
        public Vector3 integral, slope, previousError;
        public bool hasStarted;
    }

    Memory moving, turning;

    Vector3 Control(ref Memory memory, Vector3 error, Vector3 velocity,
        float p, float i, float d, float filter, float limit, float h)
    {
        Vector3 change = memory.hasStarted ? (error - memory.previousError) / h : Vector3.zero;
        memory.slope += h / (filter + h) * ((derivativeOnMeasurement ? -velocity : change) - memory.slope);
        memory.previousError = error;
        memory.hasStarted = true;

        Vector3 integral = memory.integral + i * h * error;
        Vector3 output = p * error + integral + d * memory.slope;
        bool windsUp = output.magnitude > limit && Vector3.Dot(error, output) > 0f;
        if (!(antiWindup && windsUp))
            memory.integral = integral;
        return Vector3.ClampMagnitude(output, limit);
    }

{% include "Turn.cs" %}
