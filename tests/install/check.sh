#!/usr/bin/env bash
# `check.sh BUILD install|deb` installs a build directory and moves the installation, or else unpacks
# its .deb. The program must sign and factor, and so must callers in C++ and in C, built against it
# with CMake and with pkg-config.
set -euxo pipefail

# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"

if [[ $2 == deb ]]; then
  "$CPACK" --config "$1/CPackConfig.cmake" -B packages
  depends=$(dpkg-deb --field packages/residua_*.deb Depends)
  for package in libc6 libecm libfmt libgmp libprimesieve libsimdjson libssl libstdc++; do
    [[ $depends == *"$package"* ]]
  done
  [[ $depends != *-dev* && $depends != *cuda* ]]
  dpkg-deb --extract packages/residua_*.deb unpacked
  mv unpacked/usr prefix
else
  "$CMAKE" --install "$1" --prefix "$work/staged"
  mv staged prefix
fi

check_program prefix/bin/residua
[[ $(echo 2^89-1 | prefix/bin/residua-ecm -q 10) == 2^89-1 ]]

consumer=$checkout/tests/install/consumer
"$CMAKE" -S "$consumer" -B cpp -DCMAKE_PREFIX_PATH="$work/prefix"
"$CMAKE" --build cpp
"$CMAKE" -S "$checkout/examples/c" -B c -DCMAKE_PREFIX_PATH="$work/prefix"
"$CMAKE" --build c

# No other package's files may be needed.
libraries=$work/prefix/$LIBDIR
read -ra flags < <(PKG_CONFIG_LIBDIR=$libraries/pkgconfig "$PKG_CONFIG" --cflags --libs residua)
flags+=("-Wl,-rpath,$libraries")
"$CXX" -std=c++20 "$consumer/main.cpp" "${flags[@]}" -o cpp/with-pkg-config
cc -std=c99 -pedantic -Wall -Wextra -Werror "$checkout/examples/c/caller.c" "${flags[@]}" \
  -o c/with-pkg-config

check_callers() {
  local key=$1 signature=$2 program
  for program in cpp/consumer cpp/with-pkg-config; do
    "$program" "$key" hello | cmp - "$signature"
  done
  for program in c/caller c/with-pkg-config; do
    "$program" "$key" hello | diff - <(
      echo "powers: 50199 486750 730930"
      echo "factors: 59649589127497217^1 5704689200685129054721^1"
      echo "signature: $(od -An -v -tx1 "$signature" | tr -d ' \n')"
    )
  done
}

check_callers key.pem expected
openssl genpkey -algorithm ED25519 -out ed25519.pem
printf hello >message
openssl pkeyutl -sign -inkey ed25519.pem -rawin -in message -out ed25519.sig
check_callers ed25519.pem ed25519.sig
