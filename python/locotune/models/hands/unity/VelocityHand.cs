    void Track(Vector3 carried, float h)
    {
        Vector3 error = target.position - body.position, turn = Turn(body.rotation, target.rotation);
        Vector3 added = Vector3.ClampMagnitude(scale * error / h, maxVelocityChange);
        Vector3 addedSpin = Vector3.ClampMagnitude(rotationScale * turn / h, maxAngularVelocityChange);
        body.AddForce(added - damping * (Velocity(body) - carried), ForceMode.VelocityChange);
        body.AddTorque(addedSpin - rotationDamping * body.angularVelocity, ForceMode.VelocityChange);
    }

{% include "Turn.cs" %}
