    void CheckRate()
    {
        float rate = 1f / Time.fixedDeltaTime;
        if (rate < 0.99f * {{ lowest_rate }} || rate > 1.01f * {{ highest_rate }})
            Debug.LogWarning("{{ name }} was tuned for {{ rates }}, and physics runs at " + rate + " Hz.", this);
    }
