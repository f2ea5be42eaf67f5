    // A law is written in OpenXR's axes, where z is backward, and Unity's z is forward. A spin
    // changes its sign as well.
    static Vector3 Mirror(Vector3 a) { return new Vector3(a.x, a.y, -a.z); }
    static Quaternion Mirror(Quaternion a) { return new Quaternion(-a.x, -a.y, a.z, a.w); }

    class LawPose
    {
        public float dt;
        public bool first = true;
        public Vector3 position;
        public Quaternion rotation
        {
            get { return unit; }
            set
            {
                float size = Mathf.Sqrt(value.x * value.x + value.y * value.y + value.z * value.z + value.w * value.w);
                unit = size > 0f ? new Quaternion(value.x / size, value.y / size, value.z / size, value.w / size) : value;
            }
        }

        Quaternion unit;
    }
