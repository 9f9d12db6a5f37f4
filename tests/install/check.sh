#!/usr/bin/env bash
# Installs the build directory $1, moves the installation, and builds the consumer against it with
# CMake and with pkg-config. Both programs must sign as OpenSSL does, and so must the installed one.
set -euxo pipefail

consumer=$(dirname "$0")/consumer
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$CMAKE" --install "$1" --prefix "$work/staged"
mv staged prefix

"$CMAKE" -S "$consumer" -B with-cmake -DCMAKE_PREFIX_PATH="$work/prefix"
"$CMAKE" --build with-cmake

export PKG_CONFIG_PATH=$work/prefix/$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
read -ra flags < <("$PKG_CONFIG" --cflags --libs residua)
"$CXX" -std=c++20 "$consumer/main.cpp" "${flags[@]}" -o with-pkg-config

openssl genpkey -quiet -algorithm RSA -out key.pem
printf hello | openssl dgst -sha256 -sign key.pem -out expected
with-cmake/consumer key.pem hello | cmp - expected
./with-pkg-config key.pem hello | cmp - expected
[[ $(echo 2^89-1 | prefix/bin/residua-ecm -q 10) == 2^89-1 ]]
echo hello | prefix/bin/residua sign --key key.pem | base64 --decode | cmp - expected
