{%- let name = source.name -%}
{%- let prefix = source.prefix.as_str() -%}
{%- let suffix = source.suffix() -%}
/*
 * A model ({{ source.device.kind() }}) written by dxkit {{ env!("CARGO_PKG_VERSION") }}. Export it again rather than edit it.
 *
 * Call {{ name }}_check() once at start-up; it also shows how to score a sample.
{%- if source.device.is_integer() %}
 * A sample holds the codes that dxk_quantise makes of raw measurements, with {{ name }}_ranges.
{%- else %}
 * A sample holds raw measurements: the model does its own scaling.
{%- endif %}
 * Include this file in one source file, since each gets its own copy of the model.
 */
#ifndef {{ prefix }}_DXKIT_MODEL_H
#define {{ prefix }}_DXKIT_MODEL_H

#include "dxkit.h"

#define {{ prefix }}_ORIGIN {{ source.origin }}

/* Each input's position in a sample. An input named "column=label" is 1 for that label, and else 0. */
#define {{ prefix }}_INPUTS {{ source.inputs.len() }}
{%- for input in source.inputs %}
#define {{ prefix }}_INPUT_{{ input }} {{ loop.index0 }}
{%- endfor %}
static const char *const {{ name }}_input_names[{{ prefix }}_INPUTS] = {
{{ source.input_names }}
};

/* Each class's number.{% if source.classes.len() == 2 %} Class 1 is the positive one.{% endif %} */
#define {{ prefix }}_CLASSES {{ source.classes.len() }}
{%- for class in source.classes %}
#define {{ prefix }}_CLASS_{{ class }} {{ loop.index0 }}
{%- endfor %}
static const char *const {{ name }}_class_names[{{ prefix }}_CLASSES] = {
{{ source.class_names }}
};
{%- if let Some(cutoff) = source.cutoff %}

/* A sample is positive if class 1 scores at least this: for dxk_cutoff_init, with DXK_RULE_AT_LEAST. */
{%- if source.scratch_words > 0 %}
/* Apply it to class 1's share of the votes, as the report did. A vote's label takes no account of it. */
{%- endif %}
#define {{ prefix }}_CUTOFF {{ "{:?}"|format(cutoff) }}
{%- endif %}
{%- if let Some(cutoff) = source.integer_cutoff() %}
/* The same in Q15, for dxk_cutoff_init_code. */
#define {{ prefix }}_CUTOFF_Q15 {{ cutoff }}
{%- endif %}
{%- if source.scratch_words > 0 %}

/* The uint32_t words of scratch that a query needs. */
#define {{ prefix }}_SCRATCH_WORDS {{ source.scratch_words }}
{%- endif %}
{% for array in source.arrays.iter().chain(source.index.iter()) %}
static const {{ array.element }} {{ array.name }}[{{ array.length }}] = {
{{ array.lines }}
};
{%- endfor %}

static const {{ source.model_type }} {{ name }} = {
{%- for (field, value) in source.fields %}
    {{ value }}, /* {{ field }} */
{%- endfor %}
};

/* Made-up samples, with the host's answers. */
static const struct {{ name }}_known_answer {
    {{ source.known.sample_type }} sample[{{ prefix }}_INPUTS];
    {{ source.known.output_type }} outputs[{{ source.known.output_count }}];
} {{ name }}_known_answers[{{ source.known.rows.len() }}] = {
{%- for (sample, outputs) in source.known.rows %}
    { {{- sample }}, {{ outputs -}} },
{%- endfor %}
};

/* Checks the model against its checksum, and that it gives the host's answers to the bit. */
static inline dxk_status {{ name }}_check(void) {
{%- if source.index.is_some() %}
    dxk_status status = dxk_knn_index_verify{{ suffix }}(&{{ name }}, {{ name }}_index_words, DXK_LEN({{ name }}_index_words));
{%- else %}
    dxk_status status = dxk_{{ source.family() }}_verify{{ suffix }}(&{{ name }});
{%- endif %}
    for (size_t row = 0; status == DXK_OK && row < DXK_LEN({{ name }}_known_answers); row++) {
        const struct {{ name }}_known_answer *known = &{{ name }}_known_answers[row];
        {{ source.known.output_type }} outputs[{{ source.known.output_count }}];
{%- if source.family() == "logistic" %}
        status = dxk_logistic_probability{{ suffix }}(&{{ name }}, known->sample, {{ prefix }}_INPUTS, outputs);
{%- else if source.family() == "softmax" %}
        dxk_softmax_class likeliest;
        status = dxk_softmax_probabilities(&{{ name }}, known->sample, {{ prefix }}_INPUTS, outputs,
            {{ prefix }}_CLASSES, &likeliest);
{%- else %}
        uint32_t scratch[{{ prefix }}_SCRATCH_WORDS];
{%- if source.device.is_integer() %}
        uint32_t counts[{{ prefix }}_CLASSES];
{%- else %}
        float shares[{{ prefix }}_CLASSES];
{%- endif %}
        dxk_vote vote;
{%- if source.index.is_some() %}
        status = dxk_knn_index_query{{ suffix }}(&{{ name }}, {{ name }}_index_words, DXK_LEN({{ name }}_index_words),
{%- else %}
        status = dxk_knn_query{{ suffix }}(&{{ name }},
{%- endif %}
            known->sample, {{ prefix }}_INPUTS, scratch, {{ prefix }}_SCRATCH_WORDS, &vote,
            {% if source.device.is_integer() %}counts{% else %}shares{% endif %}, {{ prefix }}_CLASSES);
        outputs[0] = vote.label;
        outputs[1] = vote.voters;
{%- endif %}
        for (size_t output = 0; status == DXK_OK && output < DXK_LEN(outputs); output++) {
            if (outputs[output] < known->outputs[output] || outputs[output] > known->outputs[output]) {
                status = DXK_ERR_SELF_TEST;
            }
        }
    }
    return status;
}

#endif
