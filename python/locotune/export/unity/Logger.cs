// Logs a body's targets and its real state at each fixed step, for `locotune compare` and `fit`.
// Written by locotune {{ version }}.
//
// Add it to any object, and fill in one of the three groups in the inspector. The log goes to
// Application.persistentDataPath, and the console shows its name.

using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using UnityEngine;

[DefaultExecutionOrder(32000)] // after every script that moves a target
public class {{ name }} : MonoBehaviour
{
    [Header("A physics hand")]
    public Rigidbody hand;
    public Transform target;
    [Tooltip("The player's body, if the target rides on one. A climber needs it.")]
    public Rigidbody rig;

    [Header("Or a climber, with the rig above")]
    public Transform head;
    public Transform leftTarget, rightTarget;
    [Tooltip("The physics hand, if there is one.")]
    public Rigidbody leftHand, rightHand;

    [Header("Or a 2D body")]
    public Rigidbody2D body2D;
    [Tooltip("Read the Input Manager's Horizontal and Jump, or else the Input System's keyboard and gamepad. Turn it off to call SetInput yourself.")]
    public bool readInput = true;

    [Header("Output")]
    public string fileName = "locotune-log";

    public string LogPath { get; private set; }

    readonly List<string> names = new List<string>(), cells = new List<string>();
    StreamWriter writer;
    double time;

{% include "SetInput.cs" %}

{% include "ReadInput.cs" %}

    void Update()
    {
        if (body2D != null && readInput)
            ReadInput();
    }

    void OnEnable()
    {
        StartCoroutine(FinishRows());
    }

    void OnDisable()
    {
        StopAllCoroutines();
        if (writer != null)
            writer.Dispose();
        writer = null;
        time = 0;
    }

    // A standalone headset may kill a paused app with no further call.
    void OnApplicationPause(bool paused)
    {
        if (paused && writer != null)
            writer.Flush();
    }

    // A row starts with what the step reads.
    void FixedUpdate()
    {
        names.Clear();
        cells.Clear();
        names.Add("time");
        cells.Add(time.ToString("R", CultureInfo.InvariantCulture));
        if (body2D != null)
        {
            Add("move", move);
            Add("jump", jumpHeld || jumpPressed ? 1f : 0f);
            jumpPressed = false;
        }
        else if (hand != null && target != null)
        {
            AddTarget("target_position", "target_rotation", target);
        }
        else if (rig != null && head != null && leftTarget != null && rightTarget != null)
        {
            Add("head_target", head.position - rig.position);
            AddTarget("left_target", "left_target_rotation", leftTarget);
            AddTarget("right_target", "right_target_rotation", rightTarget);
        }
        else
        {
            Debug.LogError("Nothing to log: fill in one of the logger's three groups.", this);
            enabled = false;
        }
    }

    // It ends with the state after that step.
    IEnumerator FinishRows()
    {
        WaitForFixedUpdate step = new WaitForFixedUpdate();
        while (true)
        {
            yield return step;
            if (cells.Count < 2)
                continue;
            AddState();
            if (writer == null)
                Open();
            writer.WriteLine(string.Join(",", cells));
            cells.Clear();
            time += Time.fixedDeltaTime;
        }
    }

    void AddState()
    {
        if (body2D != null)
        {
            Add("position_x", body2D.position.x);
            Add("position_y", body2D.position.y);
            Add("velocity_x", Velocity(body2D).x);
            Add("velocity_y", Velocity(body2D).y);
        }
        else if (hand != null && target != null)
        {
            AddBody("", hand, rig);
            if (rig != null)
                Add("rig_velocity", Velocity(rig));
        }
        else
        {
            Add("position", rig.position);
            Add("velocity", Velocity(rig));
            if (leftHand != null && rightHand != null)
            {
                AddBody("left_", leftHand, null);
                AddBody("right_", rightHand, null);
            }
        }
    }

    void AddTarget(string position, string rotation, Transform pose)
    {
        Add(position, rig != null ? pose.position - rig.position : pose.position);
        Add(rotation, pose.rotation);
    }

    void AddBody(string prefix, Rigidbody body, Rigidbody frame)
    {
        Add(prefix + "position", frame != null ? body.position - frame.position : body.position);
        Add(prefix + "rotation", body.rotation);
        Add(prefix + "velocity", frame != null ? Velocity(body) - Velocity(frame) : Velocity(body));
        Add(prefix + "angular_velocity", body.angularVelocity);
    }

    void Add(string column, Quaternion value)
    {
        Add(column, new Vector3(value.x, value.y, value.z));
        Add(column + "_w", value.w);
    }

    void Add(string column, Vector3 value)
    {
        Add(column + "_x", value.x);
        Add(column + "_y", value.y);
        Add(column + "_z", value.z);
    }

    void Add(string column, float value)
    {
        names.Add(column);
        cells.Add(value.ToString("G9", CultureInfo.InvariantCulture));
    }

    void Open()
    {
        int number = 1;
        do
            LogPath = Path.Combine(Application.persistentDataPath, fileName + "-" + number++ + ".csv");
        while (File.Exists(LogPath));
        writer = new StreamWriter(new FileStream(LogPath, FileMode.CreateNew, FileAccess.Write, FileShare.Read));
        writer.WriteLine("# {{ version_key }} {{ log_version }}");
        writer.WriteLine(string.Join(",", names));
        Debug.Log("Logging to " + LogPath, this);
    }

#if UNITY_6000_0_OR_NEWER
    static Vector3 Velocity(Rigidbody of) { return of.linearVelocity; }
    static Vector2 Velocity(Rigidbody2D of) { return of.linearVelocity; }
#else
    static Vector3 Velocity(Rigidbody of) { return of.velocity; }
    static Vector2 Velocity(Rigidbody2D of) { return of.velocity; }
#endif
}
