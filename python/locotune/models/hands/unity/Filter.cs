{{ opening }}
// Add it to the object that shows the filtered pose, and fill in Target. It runs once a display
// frame, so that rate is the display's.

using UnityEngine;

{% for line in doc %}
{{ line }}
{% endfor %}
public class {{ name }} : MonoBehaviour
{
    [Tooltip("The tracked pose to follow. It must be another object than this.")]
    public Transform target;
    [Tooltip("The rig that the target rides on, if any. The rig's own motion is not filtered.")]
    public Transform rig;

    {{ fields | indent(4) }}

    {{ laws | indent(4) }}

    readonly LawPose pose = new LawPose();

    void OnEnable()
    {
        Restart();
    }

    // Forgets the past. Call it when tracking returns.
    public void Restart()
    {
        pose.first = true;
{% for line in restart %}
        {{ line }}
{% endfor %}
    }

    void Update()
    {
        if (Time.deltaTime <= 0f)
            return;
        Quaternion facing = rig != null ? rig.rotation : Quaternion.identity;
        pose.dt = Time.deltaTime;
        pose.position = Mirror(rig != null ? rig.InverseTransformPoint(target.position) : target.position);
        pose.rotation = Mirror(Quaternion.Inverse(facing) * target.rotation);

        {{ step }}();

        pose.first = false;
        Vector3 place = Mirror(pose.position);
        transform.SetPositionAndRotation(rig != null ? rig.TransformPoint(place) : place, facing * Mirror(pose.rotation));
    }

{% include "LawPose.cs" %}
}
