# What go.ps1 and tests/run.ps1 share: where things are, and what building on Windows needs.
Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

[string] $Root = Split-Path -Parent $PSScriptRoot
[string] $Target = if ($env:CARGO_TARGET_DIR) { $env:CARGO_TARGET_DIR } else { Join-Path $Root 'target' }
[string] $Fra = Join-Path $Target 'release/fra.exe'

function Test-Program([string] $Name) { [bool] (Get-Command $Name -CommandType Application -ErrorAction Ignore) }

# PowerShell goes on after a program that fails.
function Invoke-Checked([string] $Program, [string[]] $Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }
}

function Install-WithWinget([string] $Id, [string[]] $Options = @()) {
    if (-not (Test-Program winget)) { throw "fra: please install $Id, or winget" }
    [Console]::Error.WriteLine("fra: installing $Id")
    Invoke-Checked winget (@('install', '--exact', '--id', $Id) + $Options)
}

function Test-Compiler {
    [string] $finder = "${env:ProgramFiles(x86)}/Microsoft Visual Studio/Installer/vswhere.exe"
    (Test-Path $finder) -and (& $finder -products * -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 -property installationPath)
}

# The shader compiler and the mesh optimizer are C++. Vulkan comes with the GPU's driver.
function Install-BuildTools {
    [string] $cargoHome = if ($env:CARGO_HOME) { $env:CARGO_HOME } else { Join-Path $HOME '.cargo' }
    $env:PATH += [IO.Path]::PathSeparator + (Join-Path $cargoHome 'bin')
    [bool] $usesMingw = (Test-Program rustc) -and ((rustc -vV) -match '^host: .*-gnu')
    if (-not $usesMingw -and -not (Test-Compiler)) {
        Install-WithWinget Microsoft.VisualStudio.2022.BuildTools @(
            '--override', '--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended')
    }
    if (-not (Test-Program cargo)) { Install-WithWinget Rustlang.Rustup }
    [string] $needed = (Select-String '^rust-version = "(.*)"' (Join-Path $Root 'Cargo.toml')).Matches[0].Groups[1].Value
    if ([version] ((cargo --version) -split '[ -]')[1] -lt [version] $needed) {
        Invoke-Checked rustup @('toolchain', 'install', $needed, '--no-self-update')
        $env:RUSTUP_TOOLCHAIN = $needed
    }
}

function Invoke-Cargo([string] $Command, [string[]] $Arguments = @()) {
    Invoke-Checked cargo (@($Command, '--manifest-path', (Join-Path $Root 'Cargo.toml'), '--release', '--locked') + $Arguments)
}
