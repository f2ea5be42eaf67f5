{% include "SetInput.cs" %}

{% include "ReadInput.cs" %}

    void Update()
    {
        if (readInput)
            ReadInput();
    }

    void PrepareBody()
    {
        body = GetComponent<Rigidbody2D>();
        body.bodyType = RigidbodyType2D.Dynamic;
        body.freezeRotation = true;
        body.sleepMode = RigidbodySleepMode2D.NeverSleep;
        body.collisionDetectionMode = CollisionDetectionMode2D.Continuous;
#if UNITY_6000_0_OR_NEWER
        body.linearDamping = 0f;
#else
        body.drag = 0f;
#endif
        CheckRate();
    }

    void SetGravityScale(float scale)
    {
        body.gravityScale = scale * gravity / -Physics2D.gravity.y;
    }

    Vector2 Velocity
    {
#if UNITY_6000_0_OR_NEWER
        get { return body.linearVelocity; }
        set { body.linearVelocity = value; }
#else
        get { return body.velocity; }
        set { body.velocity = value; }
#endif
    }

{% include "CheckRate.cs" %}
