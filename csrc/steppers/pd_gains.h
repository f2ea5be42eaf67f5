/* The backward-Euler spring: over a step h, stride += p error - d stride. */
#ifndef LT_PD_GAINS_H
#define LT_PD_GAINS_H

typedef struct {
    double p, d;
} pd_gains;

static inline pd_gains implicit_pd_gains(double frequency, double damping, double h)
{
    double f = frequency * h, kp = 9 * f * f, kd = 4.5 * f * damping;
    double implicit = 1 / (1 + kd + kp);
    return (pd_gains){kp * implicit, (kd + kp) * implicit};
}

/* clang-format off */
#define PD_PARAMS(X, MOVING, TURNING) \
    X(frequency, "1/s", LT_REAL, 50, 1e-3, 1e6, MOVING, "The hand's stiffness. Not hertz: its natural frequency is 3 x this, in rad/s.") \
    X(damping, "1", LT_REAL, 1, 0, 1e3, MOVING, "The hand's damping ratio is 0.75 x this, so 4/3 is critical.") \
    X(rotation_frequency, "1/s", LT_REAL, 100, 1e-3, 1e6, TURNING, "As frequency, for rotation.") \
    X(rotation_damping, "1", LT_REAL, 0.9, 0, 1e3, TURNING, "As damping, for rotation.")
/* clang-format on */

#endif
