// A stand-in for the Input System's package, which a project may lack.
namespace UnityEngine.InputSystem
{
    public class ButtonControl { public bool isPressed; }
    public class StickControl
    {
        internal Vector2 value;
        public Vector2 ReadValue() => value;
    }
    public class Keyboard
    {
        public static Keyboard current;
        public readonly ButtonControl aKey = new ButtonControl(), dKey = new ButtonControl(),
            leftArrowKey = new ButtonControl(), rightArrowKey = new ButtonControl(), spaceKey = new ButtonControl();
    }
    public class Gamepad
    {
        public static Gamepad current;
        public readonly StickControl leftStick = new StickControl();
        public readonly ButtonControl buttonSouth = new ButtonControl();
    }
}
