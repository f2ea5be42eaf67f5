struct Quat { float x, y, z, w; };

static inline Quat product(Quat a, Quat b) {
    Quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
              a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
              a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
              a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

static inline float length2(Quat q) { return q.x * q.x + q.y * q.y + q.z * q.z; }

// What makes a quaternion's vector part the rotation vector of the shortest arc.
static inline float factor(float w) {
    float c = abs(w);
    return floatbits(intbits(ANGLE(c)) ^ signbits(w));
}

#define N (TILE / TARGET_WIDTH)
#define EACH for (uniform int i = 0; i < N; i++)
#define AT(row) (row * n + first + i * programCount + programIndex)

// A row of the table is the target's position, and its turn since the row before.
export void sweep(const uniform float table[], uniform int steps, const uniform float gains[],
                  uniform int n, uniform float dt, uniform float out[]) {
    uniform float fall = GRAVITY * dt * dt, keep = 1 - DAMPING * dt;
    for (uniform int first = 0; first < n; first += TILE) {
        // Position is a short chain, so two vectors at a time stay in registers throughout.
        // Velocities are kept times dt.
        for (uniform int j = 0; j < N; j += 2) {
            float push[2], hold[2], p[2][3], v[2][3], squares[2], worst[2];
            for (uniform int u = 0, i = j; u < 2; u++, i++) {
                push[u] = gains[AT(0)] * dt, hold[u] = 1 - gains[AT(1)], squares[u] = worst[u] = 0;
                for (uniform int a = 0; a < 3; a++) p[u][a] = table[a], v[u][a] = 0;
            }
            for (uniform int k = 0; k < steps; k++) {
                for (uniform int u = 0; u < 2; u++) {
                    float distance = 0;
                    for (uniform int a = 0; a < 3; a++) {
                        float e = table[7 * k + a] - p[u][a];
                        v[u][a] = push[u] * e + (a == 1 ? hold[u] * v[u][a] - fall : hold[u] * v[u][a]);
                        p[u][a] += v[u][a], e -= v[u][a];
                        distance += e * e;
                    }
                    squares[u] += distance, worst[u] = max(worst[u], distance);
                }
            }
            for (uniform int u = 0, i = j; u < 2; u++, i++) out[AT(0)] = squares[u], out[AT(1)] = worst[u];
        }

        // Rotation is a long chain, so it is cut into short passes over the tile. The state is the
        // error, aim / hand, which takes two products a step where the pose would take three.
        Quat e[N], w[N];  // w is minus half of a step's turn
        float push[N], hold[N], angles[N];
        EACH {
            push[i] = -gains[AT(2)] * keep * dt / 2, hold[i] = (1 - gains[AT(3)]) * keep;
            e[i].x = e[i].y = e[i].z = w[i].x = w[i].y = w[i].z = angles[i] = 0, e[i].w = 1;
        }
        for (uniform int k = 0; k < steps; k++) {
            const uniform float *uniform t = table + 7 * k + 3;
            Quat turn = {t[0], t[1], t[2], t[3]};
            EACH {
                Quat r = e[i] = product(turn, e[i]);
                float gain = push[i] * factor(r.w);
                w[i].x = hold[i] * w[i].x + gain * r.x;
                w[i].y = hold[i] * w[i].y + gain * r.y;
                w[i].z = hold[i] * w[i].z + gain * r.z;
            }
            EACH {
                float u = length2(w[i]);
                float s = SINC(u);
                Quat step = {w[i].x * s, w[i].y * s, w[i].z * s, COS(u)};
                e[i] = product(e[i], step);
            }
            if (k % 4 == 3) EACH {  // one Newton step toward unit length
                float unit = 1.5 - 0.5 * (length2(e[i]) + e[i].w * e[i].w);
                e[i].x *= unit, e[i].y *= unit, e[i].z *= unit, e[i].w *= unit;
            }
            EACH {
                float c = abs(e[i].w);
                float scale = ANGLE(c);
                angles[i] += scale * scale * length2(e[i]);
            }
        }
        EACH out[AT(2)] = angles[i];
    }
}
