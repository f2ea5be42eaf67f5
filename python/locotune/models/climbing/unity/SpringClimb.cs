{{ header }}
// Add it to the rig's origin, at a scale of 1, and fill in the head and the hands.
// It needs these settings of the three Rigidbodies, and sizes their colliders. It sets them when it starts:
//   Is Kinematic off, Sleep Threshold 0
//   Use Gravity off: the script itself applies {{ v.gravity }} m/s^2
//   Collision Detection {{ "Continuous Dynamic" if model.continuous_collision else "Discrete" }}
//   the rig: Mass {{ v.body_mass }}, Drag {{ v.body_damping }}, Freeze Rotation on
//   each hand: Mass {{ v.hand_mass }}, Drag {{ v.linear_damping }}, Angular Drag {{ v.angular_damping }}, Max Angular Velocity {{ v.max_angular_velocity }}

using System;
using UnityEngine;
#if UNITY_6000_0_OR_NEWER
using Surface = UnityEngine.PhysicsMaterial;
using Combine = UnityEngine.PhysicsMaterialCombine;
#else
using Surface = UnityEngine.PhysicMaterial;
using Combine = UnityEngine.PhysicMaterialCombine;
#endif

[RequireComponent(typeof(Rigidbody), typeof(CapsuleCollider))]
public class {{ name }} : MonoBehaviour
{
    [Serializable]
    public class Hand
    {
        [Tooltip("The tracked controller, a child of this rig.")]
        public Transform target;
        [Tooltip("The physics hand, with a BoxCollider. It must not be a child of this rig.")]
        public Rigidbody body;

        internal bool touching;
        internal Vector3 previousTarget, previousPosition;
    }

    // Unity tells only a hand's own components of its contacts. Any that ends lets go of the hold.
    class Touch : MonoBehaviour
    {
        public Hand hand;
        void OnCollisionEnter(Collision collision) { hand.touching = true; }
        void OnCollisionExit(Collision collision) { hand.touching = false; }
    }

    [Tooltip("The tracked head, a child of this rig. The capsule follows it.")]
    public Transform head;
    public Hand left = new Hand(), right = new Hand();

    {{ fields | indent(4) }}
    public Combine handCombine = Combine.{{ model.hand_combine | title }};
    public Combine bodyCombine = Combine.{{ model.body_combine | title }};

    Rigidbody body;
    CapsuleCollider capsule;
    Hand[] hands;

    void Awake()
    {
        body = GetComponent<Rigidbody>();
        body.freezeRotation = true;
        Prepare(body, bodyMass, bodyDamping);
        capsule = GetComponent<CapsuleCollider>();
        capsule.radius = bodyRadius;
        capsule.height = bodyHeight;
        Prepare(capsule, bodyFriction, bodyStaticFriction, bodyCombine);
        CheckRate();
    }

    void Start()
    {
        hands = new[] { left, right };
        foreach (Hand hand in hands)
        {
            Prepare(hand.body, handMass, linearDamping);
            hand.body.maxAngularVelocity = maxAngularVelocity;
            hand.body.position = hand.previousPosition = hand.target.position;
            hand.body.rotation = hand.target.rotation;
            hand.previousTarget = hand.target.position - body.position;
            hand.body.gameObject.AddComponent<Touch>().hand = hand;

            BoxCollider box = hand.body.GetComponent<BoxCollider>();
            box.size = handSize * Vector3.one;
            Prepare(box, handFriction, handStaticFriction, handCombine);
            Physics.IgnoreCollision(box, capsule);
        }
        Physics.IgnoreCollision(left.body.GetComponent<BoxCollider>(), right.body.GetComponent<BoxCollider>());
    }

    void Prepare(Rigidbody part, float mass, float drag)
    {
        part.mass = mass;
        part.isKinematic = false;
        part.useGravity = false;
        part.sleepThreshold = 0f;
        part.collisionDetectionMode = continuousCollision ? CollisionDetectionMode.ContinuousDynamic : CollisionDetectionMode.Discrete;
        SetDamping(part, drag, angularDamping);
    }

    void Prepare(Collider shape, float friction, float atRest, Combine combine)
    {
        shape.contactOffset = contactOffset;
        shape.sharedMaterial = new Surface
        {
            dynamicFriction = friction,
            staticFriction = Mathf.Max(friction, atRest),
            frictionCombine = combine,
        };
    }

    void FixedUpdate()
    {
        float h = Time.fixedDeltaTime, drag = 0f;
        Vector3 velocity = Velocity(body), fall = gravity * Vector3.down, push = fall;
        capsule.center = transform.InverseTransformPoint(head.position) + bodyOffset * Vector3.up;
        foreach (Hand hand in hands)
        {
            Vector3 error = hand.target.position - hand.body.position;
            Vector3 turn = {{ rotation_vector }}(hand.target.rotation * Quaternion.Inverse(hand.body.rotation));
            Vector3 follow = {{ spring }}(error, Velocity(hand.body) - velocity, frequency, damping, h);
            hand.body.AddForce(handGravity ? follow + fall : follow, ForceMode.Acceleration);
            hand.body.AddTorque({{ spring }}(turn, hand.body.angularVelocity, rotationFrequency, rotationDamping, h), ForceMode.Acceleration);

            // Without consistentSpeed this takes a world position from one in the rig, as tuned.
            Vector3 inRig = hand.target.position - body.position;
            float speed = (inRig - (consistentSpeed ? hand.previousTarget : hand.previousPosition)).magnitude / h;
            hand.previousTarget = inRig;
            if (hand.touching || alwaysSpring)
            {
                hand.previousPosition = hand.body.position;
                push -= climbForce * error;
                drag += climbDrag * DragFactor(speed);
            }
        }
        Vector3 change = h * (push - drag * velocity);
        body.AddForce(implicitDrag ? change / (1f + h * drag) : change, ForceMode.VelocityChange);
    }

    float DragFactor(float speed)
    {
        {{ drag | indent(8) }}
    }

    {{ laws | indent(4) }}

{% include "CheckRate.cs" %}

{% include "Physics3D.cs" %}
}
