"""A model, some people and dial settings in; ranked lists out."""
