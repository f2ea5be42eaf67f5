    // The object's origin is the grip, and its scale is 1.
    void SetUpBody()
    {
{% if holds %}
        Vector3 centre = new Vector3(holdsCentreX, holdsCentreY, holdsCentreZ);
        Vector3 size = new Vector3(holdsWidth, holdsHeight, holdsDepth);
        Vector3 moments = new Vector3(
            Moment(holdsInertiaX, size.y, size.z), Moment(holdsInertiaY, size.x, size.z), Moment(holdsInertiaZ, size.x, size.y));
        mass = holdsMass;
        inertia = (moments.x + moments.y + moments.z) / 3f;
{% else %}
        Vector3 centre = Vector3.zero, size = {{ cube.width }} * Vector3.one, moments = inertia * Vector3.one;
{% endif %}
        BoxCollider box = GetComponent<BoxCollider>();
        box.center = centre;
        box.size = size;
        box.contactOffset = contactOffset;
        box.sharedMaterial = new Surface
        {
            dynamicFriction = {{ "holdsFriction" if holds else cube.friction }},
            staticFriction = {{ "Mathf.Max(holdsFriction, holdsStaticFriction)" if holds else cube.friction }},
            frictionCombine = Combine.{{ combine }},
        };
        body.mass = mass;
        body.centerOfMass = centre;
        body.inertiaTensor = moments;
        body.inertiaTensorRotation = Quaternion.identity;
        body.solverIterations = solverIterations;
        body.solverVelocityIterations = 1;
        body.collisionDetectionMode = continuousCollision ? CollisionDetectionMode.ContinuousDynamic : CollisionDetectionMode.Discrete;
    }
{% if holds %}

    float mass, inertia; // as the law reads them

    float Moment(float given, float a, float b) { return given > 0f ? given : holdsMass * (a * a + b * b) / 12f; }
{% endif %}
