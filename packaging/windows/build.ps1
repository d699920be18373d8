#Requires -Version 7.4
# Builds the bundle, self-tests it, and packs dist\*-setup.exe and dist\*.zip. Needs Python and
# NSIS. Arguments go to `sayso selftest`.
#
# Signs with the certificate file WINDOWS_CERTIFICATE_FILE and WINDOWS_CERTIFICATE_PASSWORD, if set.
$ErrorActionPreference = 'Stop'
$PSNativeCommandUseErrorActionPreference = $true
Set-Location "$PSScriptRoot\..\.."

function Add-Signature([string[]] $Files) {
    if (-not $env:WINDOWS_CERTIFICATE_FILE) { return }
    $signtool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" |
        Select-Object -Last 1
    & $signtool sign /fd SHA256 /tr http://timestamp.digicert.com /td SHA256 `
        /f $env:WINDOWS_CERTIFICATE_FILE /p $env:WINDOWS_CERTIFICATE_PASSWORD @Files
}

if (-not (Test-Path .venv)) { python -m venv .venv }
.venv\Scripts\python -m pip install --quiet --constraint constraints.txt --editable '.[dev,hardware]'
$version = .venv\Scripts\python -c 'from core.version import __version__; print(__version__)'
$bundle = "$PWD\build\bundle\sayso"
$name = "$PWD\dist\Sayso-$version-windows-x64"

.venv\Scripts\pyinstaller --noconfirm --clean --log-level WARN --distpath build\bundle packaging\sayso.spec
Copy-Item "$bundle\_internal\THIRD-PARTY-NOTICES.txt" $bundle
Add-Signature "$bundle\sayso.exe", "$bundle\sayso-window.exe"

& "$bundle\sayso.exe" selftest @args
# The windowed program has no standard streams, so only its exit status can be seen.
$windowed = Start-Process "$bundle\sayso-window.exe" 'selftest drive window' -Wait -PassThru
if ($windowed.ExitCode) { throw 'The windowed program failed its self-test.' }

New-Item -ItemType Directory -Force dist | Out-Null
Compress-Archive -Force $bundle "$name.zip"
& "${env:ProgramFiles(x86)}\NSIS\makensis.exe" -V2 -WX "-DVERSION=$version" "-DBUNDLE=$bundle" `
    "-DICON=$PWD\build\sayso\sayso.ico" "-DOUTPUT=$name-setup.exe" packaging\windows\installer.nsi
Add-Signature "$name-setup.exe"
