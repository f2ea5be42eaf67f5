{{ header }}
// Add it to a physics hand that is not a child of the rig, and fill in Target.
// It needs these settings of the Rigidbody. It sets them when it starts:
//   Is Kinematic off, Sleep Threshold 0
//   Use Gravity off: the script itself applies {{ v.gravity }} m/s^2
//   Drag {{ v.linear_damping }}, Angular Drag {{ v.angular_damping }}, Max Angular Velocity {{ v.max_angular_velocity }}
//   Interpolate {{ v.interpolation }}
{% if holds %}
//   Mass, Center Of Mass and Inertia Tensor, from the Holds fields{{ "; it adds its own ConfigurableJoint" if drives }}
{% elif weighs %}
//   Mass {{ v.mass }}, Inertia Tensor {{ v.inertia }}{{ "; it adds its own ConfigurableJoint" if drives }}
{% endif %}
{% if rigid %}
//   Solver Iterations {{ v.solver_iterations }}, Collision Detection {{ "Continuous Dynamic" if model.continuous_collision else "Discrete" }}
// It also sizes the BoxCollider. Put the object's origin at the grip, with z forward and a scale of 1.
{% endif %}
{% if accelerates %}
// It needs JointDrive.useAcceleration, which Unity 2022.3 and later have.
{% endif %}

using UnityEngine;
{% if rigid %}
#if UNITY_6000_0_OR_NEWER
using Surface = UnityEngine.PhysicsMaterial;
using Combine = UnityEngine.PhysicsMaterialCombine;
#else
using Surface = UnityEngine.PhysicMaterial;
using Combine = UnityEngine.PhysicMaterialCombine;
#endif
{% endif %}

{% for line in doc %}
{{ line }}
{% endfor %}
[RequireComponent(typeof(Rigidbody){{ ", typeof(BoxCollider)" if rigid }})]
public class {{ name }} : MonoBehaviour
{
    [Tooltip("The tracked pose to follow.")]
    public Transform target;
    [Tooltip("The player's body, if the target rides on one.")]
    public Rigidbody rig;

    {{ fields | indent(4) }}
{% if filter_step %}
    [Tooltip("Run the filter once a display frame, as in a sweep with a frame_rate. Otherwise it runs once a physics step.")]
    public bool filterEachFrame = {{ "true" if has_frame_rate else "false" }};
{% endif %}

    {{ laws | indent(4) }}

    Rigidbody body;
    readonly LawHand hand = new LawHand();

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
{% if rigid %}
        SetUpBody();
{% elif weighs %}
        body.mass = mass;
        body.centerOfMass = Vector3.zero;
        body.inertiaTensor = inertia * Vector3.one;
        body.inertiaTensorRotation = Quaternion.identity;
{% endif %}
{% if drives %}
        if (joint == null)
            AttachToWorld();
{% endif %}
        body.position = target.position;
        body.rotation = target.rotation;
        SetVelocity(body, rig != null ? Velocity(rig) : Vector3.zero);
        body.angularVelocity = Vector3.zero;
        hand.first = {{ "pose.first = " if filter_step }}{{ "thrown.first = " if throws_step }}true;
{% for line in restart %}
        {{ line }}
{% endfor %}
    }

    void FixedUpdate()
    {
        // The law sees positions from the rig, and is damped toward the velocity that is carried.
        Vector3 origin = rig != null ? rig.position : Vector3.zero;
        Vector3 carried = feedForward && rig != null ? Velocity(rig) : Vector3.zero;
        hand.dt = Time.fixedDeltaTime;
        hand.position = Mirror(body.position - origin);
        hand.rotation = Mirror(body.rotation);
        hand.velocity = Mirror(Velocity(body) - carried);
        hand.angularVelocity = -Mirror(body.angularVelocity);
{% if filter_step %}
        if (pose.first || !filterEachFrame)
            RunFilter(hand.dt);
        hand.targetPosition = pose.position;
        hand.targetRotation = pose.rotation;
{% else %}
        hand.targetPosition = Mirror(target.position - origin);
        hand.targetRotation = Mirror(target.rotation);
{% endif %}
{% if weighs %}
        hand.mass = mass;
        hand.inertia = inertia;
{% endif %}
{% if pushes %}
        hand.acceleration = hand.angularAcceleration = {{ "hand.torque = " if holds }}Vector3.zero;
{% endif %}
{% if accelerates %}
        hand.drivesAcceleration = accelerationDrive;
{% endif %}
{% if drives %}
        hand.drive = hand.angularDrive = new JointDrive();
{% endif %}
{% if "position" in sets %}
        Vector3 positionBefore = hand.position;
{% endif %}
{% if "rotation" in sets %}
        Quaternion rotationBefore = hand.rotation;
{% endif %}

        {{ step }}();

        hand.first = {{ "hand.touching = " if "touching" in uses }}false;
{% if "position" in sets %}
        if (!hand.position.Equals(positionBefore))
            body.position = Mirror(hand.position) + origin;
{% endif %}
{% if "rotation" in sets %}
        if (!hand.rotation.Equals(rotationBefore))
            body.rotation = Mirror(hand.rotation);
{% endif %}
{% if "velocity" in sets %}
        SetVelocity(body, Mirror(hand.velocity) + carried);
{% endif %}
{% if "angular_velocity" in sets %}
        body.angularVelocity = -Mirror(hand.angularVelocity);
{% endif %}
{% if pushes %}
        body.AddForce(Mirror(hand.acceleration), ForceMode.Acceleration);
        body.AddTorque(-Mirror(hand.angularAcceleration), ForceMode.Acceleration);
{% if holds %}
        body.AddTorque(-Mirror(hand.torque), ForceMode.Force);
{% endif %}
{% endif %}
{% if drives %}
        joint.targetPosition = Mirror(hand.targetPosition) + origin;
        joint.targetRotation = Mirror(hand.targetRotation);
        joint.targetVelocity = carried;
        joint.xDrive = joint.yDrive = joint.zDrive = hand.drive;
        joint.slerpDrive = hand.angularDrive;
{% endif %}
        body.AddForce(gravity * Vector3.down, ForceMode.Acceleration);
    }
{% if "touching" in uses %}

    void OnCollisionEnter(Collision collision) { hand.touching = true; }
    void OnCollisionStay(Collision collision) { hand.touching = true; }
{% endif %}
{% if filter_step %}

    void Update()
    {
        if (filterEachFrame && Time.deltaTime > 0f)
            RunFilter(Time.deltaTime);
    }

    void RunFilter(float dt)
    {
        pose.dt = dt;
        pose.position = Mirror(target.position - (rig != null ? rig.transform.position : Vector3.zero));
        pose.rotation = Mirror(target.rotation);
        {{ filter_step }}();
        pose.first = false;
    }

    readonly LawPose pose = new LawPose();
{% endif %}
{% if drives %}

    ConfigurableJoint joint;

    // A joint measures from the pose in which it was made. Made unturned at the origin, and with
    // its bodies swapped, it takes its targets in world space.
    void AttachToWorld()
    {
        transform.SetPositionAndRotation(Vector3.zero, Quaternion.identity);
        Physics.SyncTransforms();
        joint = gameObject.AddComponent<ConfigurableJoint>();
        joint.autoConfigureConnectedAnchor = false;
        joint.anchor = joint.connectedAnchor = Vector3.zero;
        joint.swapBodies = true;
        joint.rotationDriveMode = RotationDriveMode.Slerp;
    }
{% endif %}
{% if rigid %}

{% include "Load.cs" %}
{% endif %}
{% if throws_step %}

{% include "Throws.cs" %}
{% endif %}

{% include "LawPose.cs" %}

{% include "LawHand.cs" %}

{% include "CheckRate.cs" %}

{% include "Physics3D.cs" %}
}
