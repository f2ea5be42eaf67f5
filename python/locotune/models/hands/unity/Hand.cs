{{ header }}
// Add it to a physics hand that is not a child of the rig, and fill in Target.
// It needs these settings of the Rigidbody. It sets them when it starts:
//   Is Kinematic off, Sleep Threshold 0
//   Use Gravity off: the script itself applies {{ v.gravity }} m/s^2
//   Drag {{ v.linear_damping }}, Angular Drag {{ v.angular_damping }}, Max Angular Velocity {{ v.max_angular_velocity }}
//   Interpolate {{ v.interpolation }}
{% if law is undefined and law_template == "JointHand.cs" %}
//   Mass {{ v.mass }}, Inertia Tensor {{ v.inertia }}; it adds its own ConfigurableJoint
{% endif %}

using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public class {{ name }} : MonoBehaviour
{
    [Tooltip("The tracked pose to follow.")]
    public Transform target;
    [Tooltip("The player's body, if the target rides on one.")]
    public Rigidbody rig;

    {{ fields | indent(4) }}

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
{% if restart is defined and restart %}
        {{ restart | indent(8) }}
{% endif %}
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
{% if law is defined %}
    {{ law | indent(4) }}
{% else %}
{% include law_template %}
{% endif %}

{% include "CheckRate.cs" %}

{% include "Physics3D.cs" %}
}
