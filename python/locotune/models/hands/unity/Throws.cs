    // Give this to the object as its velocity when the hand lets go. It is renewed once a display
    // frame, after Update, as in a sweep with a frame_rate.
    public Vector3 ThrowVelocity { get; private set; }

    void LateUpdate()
    {
        if (Time.deltaTime <= 0f)
            return;
        Vector3 origin = rig != null ? rig.transform.position : Vector3.zero;
        Vector3 riding = rig != null ? Velocity(rig) : Vector3.zero;
        Vector3 centre = {{ "body.centerOfMass" if holds else "Vector3.zero" }};
        thrown.dt = Time.deltaTime;
        thrown.position = Mirror(transform.position + transform.rotation * centre - origin);
        thrown.rotation = Mirror(transform.rotation);
        thrown.velocity = Mirror(Velocity(body) - riding);
        thrown.angularVelocity = -Mirror(body.angularVelocity);
        thrown.targetPosition = Mirror(target.position + target.rotation * centre - origin);
        thrown.targetRotation = Mirror(target.rotation);
        {{ throws_step }}();
        thrown.first = false;
        ThrowVelocity = Mirror(thrown.velocity) + riding;
    }

    class LawThrown : LawPose
    {
        public Vector3 velocity, angularVelocity, targetPosition;
        public Quaternion targetRotation;
    }

    readonly LawThrown thrown = new LawThrown();
