$header

using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public class $name : MonoBehaviour
{
    [Tooltip("The tracked pose to follow.")]
    public Transform target;
    [Tooltip("The player's body, if the target rides on one.")]
    public Rigidbody rig;

$fields

    Rigidbody body;

    void Awake()
    {
        body = GetComponent<Rigidbody>();
        body.isKinematic = false;
        body.useGravity = false;
        body.sleepThreshold = 0f;
        body.maxAngularVelocity = maxAngularVelocity;
        body.interpolation = interpolation ? RigidbodyInterpolation.Interpolate : RigidbodyInterpolation.None;
        SetDamping(body, linearDamping, angularDamping);
        CheckRate();
    }

    void Start()
    {
        Restart();
    }

    // Puts the hand on its target, at rest. Call it after a teleport, or when tracking returns.
    public void Restart()
    {
$restart
        body.position = target.position;
        body.rotation = target.rotation;
        SetVelocity(body, rig != null ? Velocity(rig) : Vector3.zero);
        body.angularVelocity = Vector3.zero;
    }

    void FixedUpdate()
    {
        Track(feedForward && rig != null ? Velocity(rig) : Vector3.zero, Time.fixedDeltaTime);
        body.AddForce(gravity * Vector3.down, ForceMode.Acceleration);
    }

    // `carried` is the velocity that the hand is damped toward, and `h` the step in seconds.
$law

$CheckRate

$Physics3D
}
