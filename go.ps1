# Installs what is missing, builds Fra and starts it, on Windows. The arguments go to the program.
. (Join-Path $PSScriptRoot 'scripts/setup.ps1')

Install-BuildTools
Invoke-Cargo build
Invoke-Checked $Fra $args
