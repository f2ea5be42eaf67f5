    // Unity 6 renamed a Rigidbody's velocity and drag.
#if UNITY_6000_0_OR_NEWER
    static Vector3 Velocity(Rigidbody of) { return of.linearVelocity; }
    static void SetVelocity(Rigidbody of, Vector3 velocity) { of.linearVelocity = velocity; }
    static void SetDamping(Rigidbody of, float linear, float angular)
    {
        of.linearDamping = linear;
        of.angularDamping = angular;
    }
#else
    static Vector3 Velocity(Rigidbody of) { return of.velocity; }
    static void SetVelocity(Rigidbody of, Vector3 velocity) { of.velocity = velocity; }
    static void SetDamping(Rigidbody of, float linear, float angular)
    {
        of.drag = linear;
        of.angularDrag = angular;
    }
#endif
