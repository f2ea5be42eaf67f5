    class LawHand : LawPose
    {
        public Vector3 velocity, angularVelocity, targetPosition;
        public Quaternion targetRotation;
{% if weighs %}
        public float mass, inertia;
{% endif %}
{% if "touching" in uses %}
        public bool touching;
{% endif %}

        public Vector3 error { get { return targetPosition - position; } }
        public Vector3 rotationError { get { return {{ rotation_vector }}(targetRotation * Quaternion.Inverse(rotation)); } }
{% if pushes %}

        public Vector3 acceleration, angularAcceleration{{ ", torque" if holds }};

        public void Accelerate(Vector3 by) { acceleration += by; }
        public void AccelerateAngular(Vector3 by) { angularAcceleration += by; }
{% if weighs %}
        public void AddForce(Vector3 force) { Accelerate(force / mass); }
{% if holds %}
        public void AddTorque(Vector3 by) { torque += by; }
{% else %}
        public void AddTorque(Vector3 torque) { AccelerateAngular(torque / inertia); }
{% endif %}
{% endif %}
{% endif %}
{% if drives %}

        public JointDrive drive, angularDrive;

        public void Drive(float spring, float damper, float limit) { drive = Make(spring, damper, limit{{ ", mass" if accelerates }}); }

        // PhysX's slerp drive works on half angles, so it needs four times the gains that act on
        // whole radians, and twice the torque.
        public void DriveAngular(float spring, float damper, float limit) { angularDrive = Make(4f * spring, 4f * damper, 2f * limit{{ ", 4f * inertia" if accelerates }}); }

{% if accelerates %}
        public bool drivesAcceleration;

        // For an acceleration drive the engine finds each row's weight itself, so it is taken out again.
        JointDrive Make(float spring, float damper, float limit, float weight)
        {
            JointDrive made = drivesAcceleration ? Make(spring / weight, damper / weight, limit) : Make(spring, damper, limit);
            made.useAcceleration = drivesAcceleration;
            return made;
        }

{% endif %}
        static JointDrive Make(float spring, float damper, float limit)
        {
            return new JointDrive { positionSpring = spring, positionDamper = damper, maximumForce = Mathf.Min(limit, float.MaxValue) };
        }
{% endif %}
    }
