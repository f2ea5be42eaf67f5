    void Track(Vector3 carried, float h)
    {
        joint.targetPosition = target.position;
        joint.targetRotation = target.rotation;
        joint.targetVelocity = carried;
    }

    ConfigurableJoint joint;

    void AttachToWorld()
    {
        if (joint != null)
            return;
        body.mass = mass;
        body.centerOfMass = Vector3.zero;
        body.inertiaTensor = inertia * Vector3.one;
        body.inertiaTensorRotation = Quaternion.identity;

        // A joint measures from the pose in which it was made. Made unturned at the origin, and
        // with its bodies swapped, it takes its targets in world space.
        transform.SetPositionAndRotation(Vector3.zero, Quaternion.identity);
        Physics.SyncTransforms();
        joint = gameObject.AddComponent<ConfigurableJoint>();
        joint.autoConfigureConnectedAnchor = false;
        joint.anchor = joint.connectedAnchor = Vector3.zero;
        joint.swapBodies = true;
        joint.rotationDriveMode = RotationDriveMode.Slerp;
        joint.xDrive = joint.yDrive = joint.zDrive = Drive(stiffness, damping, maxForce, mass);
        joint.slerpDrive = Drive(rotationStiffness, rotationDamping, maxTorque, inertia);
    }

    JointDrive Drive(float spring, float damper, float limit, float weight)
    {
        float factor = accelerationDrive ? weight : 1f;
        return new JointDrive
        {
            positionSpring = factor * spring,
            positionDamper = factor * damper,
            maximumForce = Mathf.Min(limit, float.MaxValue),
        };
    }
