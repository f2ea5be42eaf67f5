{% include "Header2D.cs" %}

using UnityEngine;

[RequireComponent(typeof(Rigidbody2D), typeof(CapsuleCollider2D))]
public class {{ name }} : MonoBehaviour
{
    [Tooltip("The terrain's layers. This object must not be on one of them.")]
    public LayerMask ground;
    [Tooltip("Read the Input Manager's Horizontal and Jump, or else the Input System's keyboard and gamepad. Turn it off to call SetInput yourself.")]
    public bool readInput = true;

    {{ fields | indent(4) }}

    Rigidbody2D body;
    CapsuleCollider2D capsule;
    PhysicsMaterial2D movingMaterial, standingMaterial;

    // A slope is kept as the y of its normal, the cosine of its angle.
    float downSlope = 1f, facing = 1f;
    Vector2 alongGround;
    bool grounded, onSlope, walkable, jumping, canJump;

    float SteepestSlope { get { return Mathf.Cos(maxSlopeAngle * Mathf.Deg2Rad) - 1e-6f; } }

    void Awake()
    {
        PrepareBody();
        body.mass = mass;
        SetGravityScale(gravityScale);
        capsule = GetComponent<CapsuleCollider2D>();
        capsule.size = new Vector2(width, Mathf.Max(height, width));
        movingMaterial = new PhysicsMaterial2D { friction = movingFriction };
        standingMaterial = new PhysicsMaterial2D { friction = standingFriction };
        if (ground == 0 || (ground & (1 << gameObject.layer)) != 0)
            Debug.LogWarning("Set Ground to the terrain's layers, and put this object on another.", this);
    }

    void FixedUpdate()
    {
        if (groundSnap > 0f && grounded && walkable && !jumping && !body.IsTouchingLayers(ground))
            SnapToGround();
        if (move != 0f)
            facing = Mathf.Sign(move);
        if (jumpPressed && canJump)
        {
            Velocity = new Vector2(0f, jumpImpulse / mass);
            jumping = true;
            canJump = false;
        }
        jumpPressed = false;

        grounded = Physics2D.OverlapCircle(body.position + groundCheckOffset * Vector2.up, groundCheckRadius, ground) != null;
        jumping &= Velocity.y > 0f;
        canJump |= grounded && !jumping && downSlope >= SteepestSlope;
        FeelSlope();
        PhysicsMaterial2D material = onSlope && walkable && move == 0f ? standingMaterial : movingMaterial;
        if (capsule.sharedMaterial != material)
            capsule.sharedMaterial = material;

        if (!grounded)
            Velocity = new Vector2(speed * move, Velocity.y);
        else if (!jumping && !onSlope)
            Velocity = new Vector2(speed * move, 0f);
        else if (!jumping && walkable)
            Velocity = speed * move * alongGround;
    }

    void FeelSlope()
    {
        Vector2 foot = body.position + capsule.size.y / 2f * Vector2.down;
        RaycastHit2D side = Physics2D.Raycast(foot, facing * Vector2.right, slopeCheckDistance, ground);
        if (!side)
            side = Physics2D.Raycast(foot, -facing * Vector2.right, slopeCheckDistance, ground);
        onSlope = side;

        RaycastHit2D below = Physics2D.Raycast(foot, Vector2.down, slopeCheckDistance, ground);
        if (below)
        {
            onSlope |= below.normal.y != downSlope;
            downSlope = below.normal.y;
            alongGround = new Vector2(below.normal.y, -below.normal.x);
        }
        walkable = Mathf.Min(downSlope, side ? side.normal.y : 1f) >= SteepestSlope;
    }

    // Puts a body that has walked off the ground back on it, at the same speed along it.
    void SnapToGround()
    {
        RaycastHit2D hit = Physics2D.CapsuleCast(
            body.position, capsule.size, CapsuleDirection2D.Vertical, 0f, Vector2.down, groundSnap, ground);
        if (!hit || hit.normal.y < Mathf.Max(SteepestSlope, 0.01f))
            return;
        body.position += hit.distance * Vector2.down;
        Velocity = Mathf.Sign(Velocity.x) * Velocity.magnitude * new Vector2(hit.normal.y, -hit.normal.x);
    }

{% include "Player2D.cs" %}
}
