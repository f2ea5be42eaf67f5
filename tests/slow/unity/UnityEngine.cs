// A stand-in for as much of Unity's API as the exported scripts use. It is not Unity: 3D bodies
// fly freely, and 2D bodies are told what they touch.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static readonly Vector2 zero = new Vector2(0, 0), right = new Vector2(1, 0);
        public static readonly Vector2 up = new Vector2(0, 1), down = new Vector2(0, -1);
        public float magnitude => Mathf.Sqrt(Dot(this, this));
        public static float Dot(Vector2 a, Vector2 b) => a.x * b.x + a.y * b.y;
        public static Vector2 Scale(Vector2 a, Vector2 b) => new Vector2(a.x * b.x, a.y * b.y);
        public static Vector2 LerpUnclamped(Vector2 a, Vector2 b, float t) => a + (b - a) * t;
        public static Vector2 ClampMagnitude(Vector2 a, float most) => Dot(a, a) > most * most ? a / a.magnitude * most : a;
        public static Vector2 operator +(Vector2 a, Vector2 b) => new Vector2(a.x + b.x, a.y + b.y);
        public static Vector2 operator -(Vector2 a, Vector2 b) => new Vector2(a.x - b.x, a.y - b.y);
        public static Vector2 operator *(float s, Vector2 a) => new Vector2(s * a.x, s * a.y);
        public static Vector2 operator *(Vector2 a, float s) => s * a;
        public static Vector2 operator /(Vector2 a, float s) => new Vector2(a.x / s, a.y / s);
        public static Vector2 operator -(Vector2 a) => -1 * a;
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static readonly Vector3 zero = new Vector3(0, 0, 0), one = new Vector3(1, 1, 1);
        public static readonly Vector3 up = new Vector3(0, 1, 0), down = new Vector3(0, -1, 0);
        public float magnitude => Mathf.Sqrt(Dot(this, this));
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) => new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 LerpUnclamped(Vector3 a, Vector3 b, float t) => a + (b - a) * t;
        public static Vector3 ClampMagnitude(Vector3 a, float most) => Dot(a, a) > most * most ? a / a.magnitude * most : a;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + -b;
        public static Vector3 operator -(Vector3 a) => -1 * a;
        public static Vector3 operator *(float s, Vector3 a) => new Vector3(s * a.x, s * a.y, s * a.z);
        public static Vector3 operator *(Vector3 a, float s) => s * a;
        public static Vector3 operator /(Vector3 a, float s) => new Vector3(a.x / s, a.y / s, a.z / s);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static readonly Quaternion identity = new Quaternion(0, 0, 0, 1);
        public static Quaternion Inverse(Quaternion q) => new Quaternion(-q.x, -q.y, -q.z, q.w);
        public static float Dot(Quaternion a, Quaternion b) => a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            float x = q.x, y = q.y, z = q.z, w = q.w;
            return new Vector3(
                (1 - 2 * (y * y + z * z)) * v.x + 2 * (x * y - w * z) * v.y + 2 * (x * z + w * y) * v.z,
                2 * (x * y + w * z) * v.x + (1 - 2 * (x * x + z * z)) * v.y + 2 * (y * z - w * x) * v.z,
                2 * (x * z - w * y) * v.x + 2 * (y * z + w * x) * v.y + (1 - 2 * (x * x + y * y)) * v.z);
        }
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion(
            a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
    }

    public static class Mathf
    {
        public const float PI = (float)Math.PI, Deg2Rad = (float)(Math.PI / 180);
        public static float Abs(float a) => Math.Abs(a);
        public static float Sign(float a) => a >= 0 ? 1 : -1;
        public static float Min(float a, float b) => a < b ? a : b;
        public static float Max(float a, float b) => a > b ? a : b;
        public static float Sqrt(float a) => (float)Math.Sqrt(a);
        public static float Exp(float a) => (float)Math.Exp(a);
        public static float Log(float a) => (float)Math.Log(a);
        public static float Pow(float a, float b) => (float)Math.Pow(a, b);
        public static float Floor(float a) => (float)Math.Floor(a);
        public static float Sin(float a) => (float)Math.Sin(a);
        public static float Cos(float a) => (float)Math.Cos(a);
        public static float Atan2(float y, float x) => (float)Math.Atan2(y, x);
        public static float Clamp(float a, float low, float high) => Min(Max(a, low), high);
        public static float Lerp(float a, float b, float t) => a + (b - a) * Clamp(t, 0, 1);
        public static float LerpUnclamped(float a, float b, float t) => a + (b - a) * t;
        public static float InverseLerp(float a, float b, float value) => Clamp((value - a) / (b - a), 0, 1);
        public static float MoveTowards(float a, float to, float most) => Abs(to - a) <= most ? to : a + Sign(to - a) * most;
    }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class RequireComponent : Attribute
    {
        internal readonly Type[] types;
        public RequireComponent(params Type[] types) { this.types = types; }
    }

    public enum ForceMode { Force, Acceleration, VelocityChange }
    public enum RigidbodyInterpolation { None, Interpolate }
    public enum CollisionDetectionMode { Discrete, ContinuousDynamic }
    public enum RotationDriveMode { XYAndZ, Slerp }
    public enum RigidbodyType2D { Dynamic }
    public enum RigidbodySleepMode2D { NeverSleep }
    public enum CollisionDetectionMode2D { Continuous }
    public enum CapsuleDirection2D { Vertical }

    public static class Time { public static float fixedDeltaTime, deltaTime; }
    public static class Application { public static string persistentDataPath; }
    public class WaitForFixedUpdate { }
    public static class Input
    {
        internal static float horizontal;
        internal static bool jump;
        public static float GetAxisRaw(string name) => name == "Horizontal" ? horizontal : 0;
        public static bool GetButton(string name) => name == "Jump" && jump;
    }
    public static class Debug
    {
        public static void Log(string text, Object about) => Console.WriteLine(text);
        public static void LogWarning(string text, Object about) => Console.WriteLine("Warning: " + text);
        public static void LogError(string text, Object about) { throw new Exception(text); }
    }

    public class Object { }
    public class GameObject : Object
    {
        internal static readonly List<Component> all = new List<Component>();
        public int layer;
        public GameObject() { AddComponent<Transform>(); }
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));
        public Component AddComponent(Type type)
        {
            foreach (Type needed in type.GetCustomAttributes(false).OfType<RequireComponent>().SelectMany(r => r.types))
                AddComponent(needed);
            var component = (Component)Activator.CreateInstance(type);
            component.gameObject = this;
            all.Add(component);
            return component;
        }
    }
    public class Component : Object
    {
        public GameObject gameObject;
        public Transform transform => GetComponent<Transform>();
        public T GetComponent<T>() => GameObject.all.Where(c => c.gameObject == gameObject).OfType<T>().FirstOrDefault();
    }
    public class MonoBehaviour : Component
    {
        internal IEnumerator routine;
        public bool enabled = true;
        public void StartCoroutine(IEnumerator steps) { (routine = steps).MoveNext(); }
        public void StopAllCoroutines() { routine = null; }
    }
    public class Transform : Component
    {
        public Vector3 position;
        public Quaternion rotation = Quaternion.identity;
        public void SetPositionAndRotation(Vector3 at, Quaternion turned) { position = at; rotation = turned; }
        public Vector3 InverseTransformPoint(Vector3 point) => Quaternion.Inverse(rotation) * (point - position);
        public Vector3 TransformPoint(Vector3 point) => position + rotation * point;
    }

    public class Rigidbody : Component
    {
        internal Vector3 v, push, twist;
        internal float slowing, spinSlowing = 0.05f;
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get { return v; } set { v = value; } }
        public float linearDamping { set { slowing = value; } }
        public float angularDamping { set { spinSlowing = value; } }
#else
        public Vector3 velocity { get { return v; } set { v = value; } }
        public float drag { set { slowing = value; } }
        public float angularDrag { set { spinSlowing = value; } }
#endif
        public Vector3 position, angularVelocity, centerOfMass, inertiaTensor = Vector3.one;
        public Quaternion rotation = Quaternion.identity, inertiaTensorRotation;
        public float mass = 1, maxAngularVelocity = 7, sleepThreshold;
        public int solverIterations = 6, solverVelocityIterations = 1;
        public bool useGravity = true, isKinematic, freezeRotation;
        public RigidbodyInterpolation interpolation;
        public CollisionDetectionMode collisionDetectionMode;
        static float Span(ForceMode mode) => mode == ForceMode.VelocityChange ? 1 : Time.fixedDeltaTime;
        public void AddForce(Vector3 force, ForceMode mode) { push += Span(mode) * force; }
        public void AddTorque(Vector3 torque, ForceMode mode) { twist += Span(mode) * (mode == ForceMode.Force ? SpinOf(torque) : torque); }

        internal Vector3 SpinOf(Vector3 momentum)
        {
            Vector3 own = Quaternion.Inverse(rotation) * momentum;
            return rotation * new Vector3(own.x / inertiaTensor.x, own.y / inertiaTensor.y, own.z / inertiaTensor.z);
        }

        // PhysX's order: forces, damping, the cap, joints, and then the move.
        internal void Step(float h)
        {
            v = Mathf.Max(0, 1 - slowing * h) * (v + push + (useGravity ? 9.81f * h : 0) * Vector3.down);
            Vector3 w = Vector3.ClampMagnitude(Mathf.Max(0, 1 - spinSlowing * h) * (angularVelocity + twist), maxAngularVelocity);
            var joint = GetComponent<ConfigurableJoint>();
            Vector3 centre = position + rotation * centerOfMass;
            // Only a hand with a load or a scene has a collider.
            JointRows rows = joint != null && GetComponent<BoxCollider>() != null ? new JointRows(this, joint, h) : null;
            if (rows != null)
                rows.Solve(ref v, ref w, solverIterations);
            else if (joint != null)
            {
                v += joint.xDrive.Change(joint.targetPosition - position, joint.targetVelocity, v, mass, h);
                Quaternion r = joint.targetRotation * Quaternion.Inverse(rotation);
                Vector3 axis = Mathf.Sign(r.w) * new Vector3(r.x, r.y, r.z);
                float scale = 2 * Mathf.Atan2(axis.magnitude, Mathf.Abs(r.w)) / Mathf.Max(axis.magnitude, 1e-20f);
                // PhysX's rows for this drive measure half angles, so their Jacobian is a half too.
                w += 2 * joint.slerpDrive.Change(scale / 2 * axis, Vector3.zero, w / 2, 4 * inertiaTensor.x, h);
            }
            double half = w.magnitude * h / 2;
            Vector3 part = half > 0 ? (float)(Math.Sin(half) / w.magnitude) * w : w;
            Quaternion q = new Quaternion(part.x, part.y, part.z, (float)Math.Cos(half)) * rotation;
            float size = Mathf.Sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
            rotation = new Quaternion(q.x / size, q.y / size, q.z / size, q.w / size);
            position = centre + h * v - rotation * centerOfMass;
            rows?.Solve(ref v, ref w, solverVelocityIterations);
            angularVelocity = w;
            push = twist = Vector3.zero;
            transform.SetPositionAndRotation(position, rotation);
        }
    }

    public struct JointDrive
    {
        public float positionSpring, positionDamper, maximumForce;
        public bool useAcceleration;
        internal Vector3 Change(Vector3 error, Vector3 wanted, Vector3 v, float mass, float h)
        {
            Vector3 f = (positionSpring * (error - h * (v - wanted)) + positionDamper * (wanted - v))
                / (1 + (positionDamper * h + positionSpring * h * h) / mass);
            float most = maximumForce;
            return h / mass * new Vector3(Mathf.Clamp(f.x, -most, most), Mathf.Clamp(f.y, -most, most), Mathf.Clamp(f.z, -most, most));
        }
    }
    // PhysX's six rows for a joint at the body's origin, in passes. Those that turn measure half angles.
    class JointRows
    {
        readonly Rigidbody body;
        readonly float h;
        readonly JointDrive[] drives;
        readonly Vector3[] linear = new Vector3[6], angular = new Vector3[6];
        readonly Vector3[] spins;
        readonly float[] error = new float[6], wanted = new float[6], impulse = new float[6];

        internal JointRows(Rigidbody body, ConfigurableJoint joint, float h)
        {
            this.body = body;
            this.h = h;
            drives = new[] { joint.xDrive, joint.yDrive, joint.zDrive, joint.slerpDrive, joint.slerpDrive, joint.slerpDrive };
            Quaternion back = Quaternion.Inverse(joint.targetRotation), off = back * body.rotation;
            Vector3[] axes = { new Vector3(1, 0, 0), Vector3.up, new Vector3(0, 0, 1) };
            Func<Quaternion, Vector3> part = q => Mathf.Sign(off.w) * new Vector3(q.x, q.y, q.z);
            for (int i = 0; i < 3; i++)
            {
                linear[i] = axes[i];
                angular[i] = Vector3.Cross(body.rotation * -body.centerOfMass, axes[i]);
                error[i] = Vector3.Dot(joint.targetPosition - body.position, axes[i]);
                wanted[i] = Vector3.Dot(joint.targetVelocity, axes[i]);
                error[3 + i] = -Vector3.Dot(part(off), axes[i]);
                foreach (Vector3 axis in axes)
                    angular[3 + i] += Vector3.Dot(part(back * new Quaternion(axis.x, axis.y, axis.z, 0) * body.rotation), axes[i]) / 2 * axis;
            }
            spins = angular.Select(body.SpinOf).ToArray();
        }

        internal void Solve(ref Vector3 v, ref Vector3 w, int passes)
        {
            for (int turn = 0; turn < 6 * passes; turn++)
            {
                int i = turn % 6;
                JointDrive drive = drives[i];
                Vector3 moves = linear[i] / body.mass, turns = spins[i];
                float response = Vector3.Dot(linear[i], moves) + Vector3.Dot(angular[i], turns);
                float weight = drive.useAcceleration ? 1 / response : 1;
                float a = weight * h * (drive.positionDamper + h * drive.positionSpring);
                float pull = weight * h * (drive.positionSpring * error[i] + drive.positionDamper * wanted[i]);
                float speed = Vector3.Dot(linear[i], v) + Vector3.Dot(angular[i], w), most = h * drive.maximumForce;
                float next = Mathf.Clamp(impulse[i] + (pull - a * speed - impulse[i]) / (1 + a * response), -most, most);
                v += (next - impulse[i]) * moves;
                w += (next - impulse[i]) * turns;
                impulse[i] = next;
            }
        }
    }
    public class ConfigurableJoint : Component
    {
        public bool autoConfigureConnectedAnchor, swapBodies;
        public Vector3 anchor, connectedAnchor, targetPosition, targetVelocity;
        public Quaternion targetRotation;
        public RotationDriveMode rotationDriveMode;
        public JointDrive xDrive, yDrive, zDrive, slerpDrive;
    }

#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average, Multiply, Minimum, Maximum }
    public class PhysicsMaterial { public float dynamicFriction, staticFriction; public PhysicsMaterialCombine frictionCombine; }
    public class Collider : Component { public float contactOffset; public PhysicsMaterial sharedMaterial; }
#else
    public enum PhysicMaterialCombine { Average, Multiply, Minimum, Maximum }
    public class PhysicMaterial { public float dynamicFriction, staticFriction; public PhysicMaterialCombine frictionCombine; }
    public class Collider : Component { public float contactOffset; public PhysicMaterial sharedMaterial; }
#endif
    public class BoxCollider : Collider { public Vector3 center, size; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius, height; }
    public class Collision { }
    public static class Physics
    {
        public static void IgnoreCollision(Collider a, Collider b) { }
        public static void SyncTransforms() { }
    }

    public struct LayerMask
    {
        public int value;
        public static implicit operator int(LayerMask mask) => mask.value;
    }
    public class PhysicsMaterial2D { public float friction; }
    public class Collider2D : Component { public PhysicsMaterial2D sharedMaterial; }
    public class BoxCollider2D : Collider2D { public Vector2 size; }
    public class CapsuleCollider2D : Collider2D { public Vector2 size; }
    public struct ContactPoint2D { public Vector2 normal; }
    public struct RaycastHit2D
    {
        public Vector2 normal;
        public float distance;
        public static implicit operator bool(RaycastHit2D hit) => hit.normal.magnitude > 0;
    }
    public class Collision2D
    {
        internal Rigidbody2D body;
        public int GetContacts(ContactPoint2D[] contacts) => body.GetContacts(contacts);
    }
    public class Rigidbody2D : Component
    {
        internal Vector2 v, normal;
#if UNITY_6000_0_OR_NEWER
        public Vector2 linearVelocity { get { return v; } set { v = value; } }
        public float linearDamping;
#else
        public Vector2 velocity { get { return v; } set { v = value; } }
        public float drag;
#endif
        public Vector2 position;
        public float mass, gravityScale = 1;
        public bool freezeRotation;
        public RigidbodyType2D bodyType;
        public RigidbodySleepMode2D sleepMode;
        public CollisionDetectionMode2D collisionDetectionMode;
        public bool IsTouchingLayers(int mask) => normal.magnitude > 0;
        public int GetContacts(ContactPoint2D[] contacts)
        {
            contacts[0].normal = normal;
            return normal.magnitude > 0 ? 1 : 0;
        }
    }

    public static class Physics2D
    {
        public static Vector2 gravity = new Vector2(0, -9.81f);
        internal static Vector2[][] edges;

        public static Collider2D OverlapCircle(Vector2 centre, float radius, int mask) => edges.Any(edge =>
        {
            Vector2 along = edge[1] - edge[0], offset = centre - edge[0];
            float share = Mathf.Clamp(Vector2.Dot(offset, along) / Vector2.Dot(along, along), 0, 1);
            return (offset - share * along).magnitude <= radius + 0.01f;
        }) ? new Collider2D() : null;

        public static RaycastHit2D Raycast(Vector2 from, Vector2 direction, float distance, int mask)
        {
            var hit = new RaycastHit2D { distance = distance };
            foreach (Vector2[] edge in edges)
            {
                Vector2 along = edge[1] - edge[0], normal = 1 / along.magnitude * new Vector2(-along.y, along.x);
                float reach = Vector2.Dot(edge[0] - from, normal) / Vector2.Dot(direction, normal);
                float share = Vector2.Dot(from + reach * direction - edge[0], along) / Vector2.Dot(along, along);
                if (reach >= 0 && reach <= hit.distance && share >= 0 && share <= 1)
                    hit = new RaycastHit2D { normal = normal, distance = reach };
            }
            return hit;
        }

        public static RaycastHit2D CapsuleCast(Vector2 from, Vector2 size, CapsuleDirection2D kind,
            float angle, Vector2 direction, float distance, int mask) { throw new NotSupportedException(); }
    }
}
