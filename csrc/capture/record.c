#include "capture/record.h"

#include <math.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* clang-format off */
#define TYPE_double 'd'
#define TYPE_int64_t 'q'
#define TYPE_float 'f'
#define TYPE_uint8_t 'B'
#define TYPE_lt_flag '?'
#define TYPE_char 'S'
#define OF_SAMPLE(type, name, shape, dims, unit, doc) \
    {#name, dims, unit, doc, TYPE_##type, offsetof(lt_sample, name), sizeof(type shape)},
#define OF_EVENT(type, name, shape, dims, unit, doc) \
    {#name, dims, unit, doc, TYPE_##type, offsetof(lt_event, name), sizeof(type shape)},

static const lt_column whole[] = {LT_BODY_COLUMNS(OF_SAMPLE) LT_HAND_COLUMNS(OF_SAMPLE)};
static const lt_column event[] = {LT_EVENT_COLUMNS(OF_EVENT)};

const char *const lt_button_names[LT_BUTTONS] = {
    "primary", "secondary", "menu", "thumbstick", "trigger", "squeeze",
};
static const char *const inputs[LT_INPUTS] = {
    "trigger", "squeeze", "thumbstick", "primary_button", "secondary_button", "menu_button",
    "thumbstick_button", "trigger_button", "squeeze_button",
};
static const char *const joints[LT_JOINTS] = {
    "palm", "wrist",
    "thumb_metacarpal", "thumb_proximal", "thumb_distal", "thumb_tip",
    "index_metacarpal", "index_proximal", "index_intermediate", "index_distal", "index_tip",
    "middle_metacarpal", "middle_proximal", "middle_intermediate", "middle_distal", "middle_tip",
    "ring_metacarpal", "ring_proximal", "ring_intermediate", "ring_distal", "ring_tip",
    "little_metacarpal", "little_proximal", "little_intermediate", "little_distal", "little_tip",
};
/* clang-format on */
static const char *const devices[] = {"head", "left", "right"};
static const char *const components[] = {"x", "y", "z", "w"};

static const lt_axis all_axes[] = {
    {"device", devices, LT_DEVICES}, {"hand", devices + LT_LEFT, LT_HANDS},
    {"axis", components, 3},         {"quat", components, 4},
    {"stick", components, 2},        {"button", lt_button_names, LT_BUTTONS},
    {"input", inputs, LT_INPUTS},    {"joint", joints, LT_JOINTS},
};

const lt_columns lt_sample_columns = {whole, COUNT(whole)};
const lt_columns lt_event_columns = {event, COUNT(event)};

int lt_axes_of(const lt_column *column, const lt_axis *axes[LT_MAX_AXES])
{
    int count = 0;
    for (const char *word = column->dims; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        for (int i = 0; i < COUNT(all_axes); i++) {
            if (strlen(all_axes[i].name) == length && !memcmp(all_axes[i].name, word, length)) {
                axes[count++] = &all_axes[i];
            }
        }
        word += length;
    }
    return count;
}

static void fill_with_nan(lt_sample *sample, size_t start, size_t stop)
{
    const float unknown = NAN;
    for (size_t at = start; at < stop; at += sizeof unknown) {
        memcpy((char *)sample + at, &unknown, sizeof unknown);
    }
}

void lt_sample_clear(lt_sample *sample)
{
    memset(sample, 0, sizeof *sample);
    fill_with_nan(sample, offsetof(lt_sample, position), offsetof(lt_sample, trigger));
    fill_with_nan(sample, offsetof(lt_sample, joint_position), offsetof(lt_sample, joint_tracked));
}
