// Plays an exported component beside the logger, one fixed step for each row of input.txt.
// Usage: Game.exe CLASS hand|filter|climber|2d RATE FOLDER [FRAME_RATE]
// With a frame rate a row is a display frame, after which come the fixed steps that read it.

using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;

static class Game
{
    static float[][] Read(string name) => File.ReadAllLines(Path.Combine(Application.persistentDataPath, name))
        .Select(line => line.Split().Select(cell => float.Parse(cell, CultureInfo.InvariantCulture)).ToArray()).ToArray();

    static Vector3 Point(float[] row, int at) => new Vector3(row[at], row[at + 1], row[at + 2]);
    static T New<T>() where T : Component => new GameObject().AddComponent<T>();
    static void Set(object owner, string field, object value) => owner.GetType().GetField(field).SetValue(owner, value);

    static void Send(string message, params object[] arguments)
    {
        foreach (MonoBehaviour script in GameObject.all.OfType<MonoBehaviour>().ToArray())
            script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(script, arguments);
    }

    static void Place(Transform target, Rigidbody rig, float[] row, int at) => target.SetPositionAndRotation(
        rig.position + Point(row, at), new Quaternion(row[at + 3], row[at + 4], row[at + 5], row[at + 6]));

    static void Note(string name, params Vector3[] rows) => File.AppendAllLines(Path.Combine(Application.persistentDataPath, name),
        rows.Select(a => string.Join(" ", new[] { a.x, a.y, a.z }.Select(n => n.ToString("G9", CultureInfo.InvariantCulture)))));

    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE"); // whose decimal comma must not reach the log
        Time.deltaTime = Time.fixedDeltaTime = 1 / float.Parse(arguments[2], CultureInfo.InvariantCulture);
        Application.persistentDataPath = arguments[3];
        float[][] rows = Read("input.txt");
        Component script = new GameObject().AddComponent(Type.GetType(arguments[0]));
        if (arguments[1] == "filter")
        {
            Filter(script, rows);
            return;
        }
        double stepsPerFrame = 1;
        if (arguments.Length > 4)
        {
            Time.deltaTime = 1f / int.Parse(arguments[4]);
            stepsPerFrame = double.Parse(arguments[2]) / int.Parse(arguments[4]);
            Set(script, "filterEachFrame", true);
        }
        var logger = New<LocotuneLogger>();
        Action<float[]> before, after = row => { };
        if (arguments[1] == "hand")
            before = Hand(script, logger);
        else if (arguments[1] == "climber")
            before = Climber(script, logger);
        else
            before = Platformer(script, logger, out after);

        before(rows[0]);
        foreach (string message in new[] { "Awake", "OnEnable", "Start" })
            Send(message);
        for (int frame = 0, step = 0; frame < rows.Length; frame++)
        {
            before(rows[frame]);
            Send("Update");
            for (; step < (frame + 1) * stepsPerFrame - 1e-6; step++)
            {
                Send("FixedUpdate");
                foreach (Rigidbody body in GameObject.all.OfType<Rigidbody>())
                    body.Step(Time.fixedDeltaTime);
                after(rows[frame]);
                logger.routine.MoveNext();
            }
            Send("LateUpdate");
            if (script.GetType().GetProperty("ThrowVelocity") != null)
                Note("throws.txt", (Vector3)script.GetType().GetProperty("ThrowVelocity").GetValue(script));
        }
        BoxCollider box = script.GetComponent<BoxCollider>();
        if (arguments[1] == "hand" && box != null)
            Note("box.txt", box.center, box.size, new Vector3(box.sharedMaterial.dynamicFriction, box.sharedMaterial.staticFriction, box.contactOffset));
        // As on a standalone headset, nothing is called after this.
        Send("OnApplicationPause", true);
    }

    // A row is the target's pose in a rig that moves and turns. Prints the filtered pose in that rig.
    static void Filter(Component script, float[][] rows)
    {
        Transform target = New<Transform>(), rig = New<Transform>();
        Set(script, "target", target);
        Set(script, "rig", rig);
        Send("OnEnable");
        float turn = 0;
        foreach (float[] row in rows)
        {
            turn += 0.01f;
            rig.SetPositionAndRotation(turn * Vector3.one, new Quaternion(0, Mathf.Sin(turn), 0, Mathf.Cos(turn)));
            target.SetPositionAndRotation(rig.TransformPoint(Point(row, 0)), rig.rotation * new Quaternion(row[3], row[4], row[5], row[6]));
            Send("Update");
            Vector3 p = rig.InverseTransformPoint(script.transform.position);
            Quaternion q = Quaternion.Inverse(rig.rotation) * script.transform.rotation;
            Console.WriteLine(string.Join(" ", new[] { p.x, p.y, p.z, q.x, q.y, q.z, q.w }.Select(n => n.ToString("G9", CultureInfo.InvariantCulture))));
        }
    }

    // A row is the target's pose in the rig, and the rig's velocity.
    static Action<float[]> Hand(Component script, LocotuneLogger logger)
    {
        logger.hand = script.GetComponent<Rigidbody>();
        Set(script, "target", logger.target = New<Transform>());
        Set(script, "rig", logger.rig = New<Rigidbody>());
        logger.rig.useGravity = false;
        return row =>
        {
            logger.rig.v = Point(row, 7);
            Place(logger.target, logger.rig, row, 0);
        };
    }

    // A row is the poses of the head and the two hands in the rig.
    static Action<float[]> Climber(Component script, LocotuneLogger logger)
    {
        logger.rig = script.GetComponent<Rigidbody>();
        Set(script, "head", logger.head = New<Transform>());
        foreach (string side in new[] { "left", "right" })
        {
            object hand = script.GetType().GetField(side).GetValue(script);
            Transform target = New<Transform>();
            Rigidbody body = New<BoxCollider>().gameObject.AddComponent<Rigidbody>();
            Set(hand, "target", target);
            Set(hand, "body", body);
            Set(logger, side + "Target", target);
            Set(logger, side + "Hand", body);
        }
        return row =>
        {
            Place(logger.head, logger.rig, row, 0);
            Place(logger.leftTarget, logger.rig, row, 7);
            Place(logger.rightTarget, logger.rig, row, 14);
        };
    }

    // A row is the stick and the button, the position before the step, and the normal of what the
    // step touches. If the velocity before it follows, that is imposed too.
    static Action<float[]> Platformer(Component script, LocotuneLogger logger, out Action<float[]> after)
    {
        Rigidbody2D body = logger.body2D = script.GetComponent<Rigidbody2D>();
        script.GetType().GetField("ground")?.SetValue(script, new LayerMask { value = 8 });
        Physics2D.edges = Read("edges.txt").Select(e => new[] { new Vector2(e[0], e[1]), new Vector2(e[2], e[3]) }).ToArray();
        after = row =>
        {
            Vector2 normal = new Vector2(row[4], row[5]), earlier = body.normal;
            body.v += Time.fixedDeltaTime * body.gravityScale * Physics2D.gravity;
            body.v -= Mathf.Min(Vector2.Dot(body.v, normal), 0) * normal;
            body.normal = normal;
            bool changed = (normal - earlier).magnitude > 0;
            if (changed && earlier.magnitude > 0)
                Send("OnCollisionExit2D", new Collision2D { body = body });
            if (normal.magnitude > 0)
                Send(changed ? "OnCollisionEnter2D" : "OnCollisionStay2D", new Collision2D { body = body });
        };
        return row =>
        {
            Input.horizontal = row[0];
            Input.jump = row[1] > 0;
            body.position = new Vector2(row[2], row[3]);
            if (row.Length > 6)
                body.v = new Vector2(row[6], row[7]);
        };
    }
}
