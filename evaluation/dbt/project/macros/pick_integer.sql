{# Returns a deterministic pseudo-random integer from 0 to bound - 1 for the row number n. #}
{% macro pick_integer(salt, bound) -%}
(('x' || left(md5('{{ salt }}' || n), 7))::bit(28)::int % {{ bound }})
{%- endmacro %}
