#!/bin/sh
# Removes from a kept build folder all that a new one would lack, but for what spares the compiler its work.
# It runs in the project's folder. The build leaves the file `built` when it has ended well.
build=$TODORI_CMAKE_BUILD
notes=$build/CMakeFiles/todori
mkdir -p "$notes"

# What the last run's tests wrote.
if [ -e "$notes/built" ]; then
    find "$build" ! -type d -newer "$notes/built" -exec rm -f {} +
    rm "$notes/built"
fi

# CMake keeps the old value of an option, and the programs, tests and headers that it no longer makes.
{
    find . -name .git -prune -o -type f \
        \( -name CMakeLists.txt -o -name '*.cmake' -o -name 'CMake*Presets.json' \) -exec cksum {} + | sort
    printf '%s\n' "$CC" "$CXX" "$CFLAGS" "$CXXFLAGS" "$LDFLAGS" "$CMAKE_PREFIX_PATH" "$CMAKE_TOOLCHAIN_FILE"
} >"$notes/now"
if ! cmp -s "$notes/now" "$notes/before"; then
    find "$build" \( -name CMakeFiles -o -name _deps -o -name vcpkg_installed -o -name '.ninja_*' \) -prune \
        -o ! -type d -exec rm -f {} +
    mv "$notes/now" "$notes/before"
fi
