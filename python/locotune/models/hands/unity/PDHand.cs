    void Track(Vector3 carried, float h)
    {
        Vector3 error = target.position - body.position, turn = Turn(body.rotation, target.rotation);
        body.AddForce(Spring(error, Velocity(body) - carried, frequency, damping, h), ForceMode.Acceleration);
        body.AddTorque(Spring(turn, body.angularVelocity, rotationFrequency, rotationDamping, h), ForceMode.Acceleration);
    }

{% include "Spring.cs" %}

{% include "Turn.cs" %}
