#!/usr/bin/env bash
# Stands in for another system's C compiler and archiver while Rust is only type-checked: it makes empty files.
previous=''
for argument; do
    case $previous,$argument in
    -o,* | cq*,*) : >"$argument" ;;
    *,-Fo* | *,-out:*) argument=${argument#-Fo} && : >"${argument#-out:}" ;;
    esac
    previous=$argument
done
