# Installs what is missing, and runs the tests of the library's and the program's parts, on Windows. A word picks tests
# by name. Those in tests/it drive Linux's compilers and window systems, and run there.
. (Join-Path $PSScriptRoot '../scripts/setup.ps1')

Install-BuildTools
# It has the validation layer.
if (-not $env:VULKAN_SDK) { Install-WithWinget KhronosGroup.VulkanSDK }
Invoke-Cargo test (@('--no-fail-fast', '--lib', '--bins') + $args)
