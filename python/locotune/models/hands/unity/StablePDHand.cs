    void Track(Vector3 carried, float h)
    {
        Vector3 error = target.position - body.position, turn = Turn(body.rotation, target.rotation);
        Vector3 fall = gravity * Vector3.down;
        body.AddForce(StablePD(error, Velocity(body) - carried, fall, kp, kd, h), ForceMode.Acceleration);
        body.AddTorque(StablePD(turn, body.angularVelocity, Vector3.zero, rotationKp, rotationKd, h), ForceMode.Acceleration);
    }

    // The spring acts on the predicted position, and the damper on the predicted velocity.
    static Vector3 StablePD(Vector3 error, Vector3 velocity, Vector3 outside, float p, float d, float h)
    {
        return (p * (error - h * velocity) - d * velocity + outside) / (1f + d * h) - outside;
    }

{% include "Turn.cs" %}
