{% include "Header2D.cs" %}

using UnityEngine;

[RequireComponent(typeof(Rigidbody2D), typeof(BoxCollider2D))]
public class {{ name }} : MonoBehaviour
{
    [Tooltip("Read the Input Manager's Horizontal and Jump, or else the Input System's keyboard and gamepad. Turn it off to call SetInput yourself.")]
    public bool readInput = true;

    {{ fields | indent(4) }}

    const float Facing = 0.9f; // the share of a normal along an axis that makes it ground or wall

    Rigidbody2D body;
    readonly ContactPoint2D[] contacts = new ContactPoint2D[16];
    bool inContact, onGround, onWall, wasOnWall, jumping, wallJumping;
    float normalX, coyote, buffer, stick, lockout;
    int airJumpsUsed;

    void Awake()
    {
        PrepareBody();
        BoxCollider2D box = GetComponent<BoxCollider2D>();
        box.size = new Vector2(width, height);
        box.sharedMaterial = new PhysicsMaterial2D { friction = friction };
    }

    // The order of the three parts and their exact comparisons are as tuned.
    void FixedUpdate()
    {
        Vector2 velocity = Velocity;
        Jump(ref velocity, Time.fixedDeltaTime);
        Run(ref velocity, Time.fixedDeltaTime);
        UseWall(ref velocity);
        Velocity = velocity;
        jumpPressed = false;
    }

    void Jump(ref Vector2 velocity, float h)
    {
        float rise = velocity.y;
        coyote -= h;
        bool resting = onGround && rise == 0f;
        if (resting)
        {
            airJumpsUsed = 0;
            coyote = coyoteTime;
            jumping = false;
        }
        buffer = jumpPressed ? jumpBufferTime : Mathf.Max(buffer - h, 0f);
        bool mayJump = resting || coyote > 0f || (jumping && airJumpsUsed < airJumps);
        if ((jumpPressed || buffer > 0f) && mayJump)
        {
            airJumpsUsed += jumping ? 1 : 0;
            coyote = buffer = 0f;
            jumping = true;
            velocity.y = Mathf.Max(rise, Mathf.Sqrt(2f * gravity * jumpHeight * (trueJumpHeight ? risingGravity : 1f)));
        }
        SetGravityScale(!jumpHeld || rise < 0f ? fallingGravity : rise > 0f ? risingGravity : 1f);
    }

    void Run(ref Vector2 velocity, float h)
    {
        float top = Mathf.Max(maxSpeed - (inContact ? groundDrag : 0f), 0f);
        if (lockout <= 1e-5f)
            velocity.x = Mathf.MoveTowards(velocity.x, move * top, h * (onGround ? acceleration : airAcceleration));
        lockout -= h;

        if (!onWall || onGround || wallJumping)
            return;
        if (stick > 0f)
            velocity.x = 0f;
        stick = stick > 0f && move == normalX ? stick - h : wallStickTime;
    }

    void UseWall(ref Vector2 velocity)
    {
        if (onWall)
            velocity.y = Mathf.Max(velocity.y, -wallSlideSpeed);
        if (onGround || (onWall && velocity.x == 0f))
            wallJumping = false;
        if (jumpPressed && wasOnWall)
        {
            velocity = move == -normalX ? new Vector2(climbX, climbY)
                : move == 0f ? new Vector2(bounceX, bounceY)
                : new Vector2(leapX, leapY);
            velocity.x *= normalX;
            wallJumping = true;
            lockout = lockoutTime;
        }
        wasOnWall = onWall && !onGround;
    }

    void OnCollisionEnter2D(Collision2D collision)
    {
        Feel(collision.GetContacts(contacts));
        if (onWall && !onGround && wallJumping)
            Velocity = Vector2.zero;
    }

    void OnCollisionStay2D(Collision2D collision)
    {
        Feel(collision.GetContacts(contacts));
    }

    void OnCollisionExit2D(Collision2D collision)
    {
        inContact = onGround = onWall = false;
        Feel(body.GetContacts(contacts));
    }

    void Feel(int count)
    {
        for (int i = 0; i < count; i++)
        {
            inContact = true;
            normalX = contacts[i].normal.x;
            onGround |= contacts[i].normal.y >= Facing;
            onWall = Mathf.Abs(normalX) >= Facing;
        }
    }

{% include "Player2D.cs" %}
}
