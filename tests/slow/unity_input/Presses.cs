// Each argument is a frame: the controls that are held. Prints what each script has read in it.
using System;
using System.Linq;
using System.Reflection;
using UnityEngine;
#if ENABLE_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

static class Presses
{
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.NonPublic;

    static void Main(string[] frames)
    {
        Input.horizontal = 0.25f;
        Input.jump = true;
        var logger = new LocotuneLogger { body2D = new Rigidbody2D() };
        foreach (string frame in frames)
        {
            Hold(frame.Split('+'));
            foreach (object script in new object[] { new Script0(), new Script1(), logger })
            {
                Type type = script.GetType();
                type.GetMethod("Update", Own).Invoke(script, null);
                Console.WriteLine(FormattableString.Invariant(
                    $"{type.GetField("move", Own).GetValue(script)} {type.GetField("jumpHeld", Own).GetValue(script)}"));
            }
        }
    }

    // A device is plugged in only if one of its controls is held.
    static void Hold(string[] controls)
    {
#if ENABLE_INPUT_SYSTEM
        Keyboard.current = controls.Any(name => name.EndsWith("Key")) ? new Keyboard() : null;
        foreach (string key in controls.Where(name => name.EndsWith("Key")))
            ((ButtonControl)typeof(Keyboard).GetField(key).GetValue(Keyboard.current)).isPressed = true;
        Gamepad.current = controls.Contains("pad") ? new Gamepad() : null;
        if (Gamepad.current != null)
        {
            Gamepad.current.leftStick.value = new Vector2(-0.5f, 0.75f);
            Gamepad.current.buttonSouth.isPressed = controls.Contains("south");
        }
#endif
    }
}
