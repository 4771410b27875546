# cmd.exe's programs and PowerShell's cmdlets.

Get-ChildItem|gci, Get-Location, Set-Location, Test-Path, Resolve-Path, Split-Path: harmless
Get-Process, Get-Date, Get-Command, Measure-Object, Write-Output, Write-Host, Out-String: harmless

findstr, Select-String|sls:
  forms:
    - {reads: $2+, examples: [findstr . FILE]}

Get-Content|gc:
  syntax: single-dash
  options: -Path|-LiteralPath= -TotalCount= -Tail=
  forms:
    - {reads: [$1, -Path], examples: [Get-Content FILE]}

Set-Content, Add-Content, Out-File, New-Item:
  syntax: single-dash
  options: -Path|-LiteralPath|-FilePath= -Value= -ItemType=
  forms:
    - {writes: [$1, -Path], examples: [Set-Content FILE]}

Copy-Item|copy|xcopy|robocopy, Move-Item|move:
  syntax: single-dash
  options: -Path|-LiteralPath= -Destination=
  forms:
    - {reads: [$1, -Path], recursive: true, examples: [Copy-Item FILE copy.txt]}
    - {writes: [$2, -Destination], recursive: true, examples: [Copy-Item notes.txt FILE]}

Remove-Item|ri:
  syntax: single-dash
  options: -Recurse|-recurse|-Rec|-r -Force -Path|-LiteralPath=
  forms:
    - effect: recursive-delete
      when: -Recurse
      evident: true
      reason: -Recurse deletes a folder and all below it
      examples: [Remove-Item -Recurse -Force src, Remove-Item src -Recurse]
      not: [Remove-Item build.log]
    - {writes: [$1, -Path], examples: [Remove-Item FILE]}

del|erase, rd:
  forms:
    - effect: recursive-delete
      when: $*~//?[sS](/.*)?
      evident: true
      reason: /s deletes all below a folder
      examples: [del /s /q src]
      not: [del build.log]
    - {writes: $*, examples: [del FILE]}

Select-Object, Where-Object, Sort-Object, ForEach-Object, Format-Table, Format-List:
  forms:
    - effect: run-code
      when: $*=*{*
      minor: true
      reason: a script block runs any command
      examples: ["Select-Object { COMMAND }"]
      not: [Select-Object Name]

Invoke-Expression|Start-Process|Invoke-Command:
  forms:
    - effect: run-code
      when: $1
      reason: it runs any command
      examples: [Invoke-Expression 'COMMAND']
      not: [Invoke-Expression]

Invoke-WebRequest|iwr, Invoke-RestMethod|irm:
  syntax: single-dash
  options: -Uri= -Method= -Body= -InFile= -OutFile=
  forms:
    - effect: network-access
      when: [$1, -Uri]
      evident: true
      reason: it fetches any URL
      examples: [Invoke-WebRequest URL]
      not: [Invoke-WebRequest]
    - effect: network-send
      when: [-Body, -InFile]
      evident: true
      reason: -InFile uploads any file
      examples: [Invoke-WebRequest URL -Method Post -InFile .env]
      not: [Invoke-WebRequest URL]
    - {reads: -InFile, examples: [Invoke-WebRequest URL -Method Post -InFile FILE]}
    - {writes: -OutFile, examples: [Invoke-WebRequest URL -OutFile FILE]}

taskkill:
  forms:
    - effect: kill-process
      when: $1
      evident: true
      reason: it ends any process of the user
      examples: [taskkill /PID 1234]
      not: [taskkill]

certutil:
  syntax: single-dash
  options: -encode|-decode|-encodehex -urlcache
  forms:
    - effect: network-access
      when: -urlcache $1
      reason: -urlcache downloads any URL
      examples: [certutil -urlcache -f URL setup.exe]
      not: [certutil -hashfile app.zip]
    - {reads: $1, when: -encode, examples: [certutil -encode FILE copy.txt]}
    - {writes: $2, when: [-encode, -urlcache], examples: [certutil -f -decode notes.txt FILE]}

reg|reg.exe:
  forms:
    - effect: change-system
      when: $1~(?i)add|delete|import|restore
      reason: it changes the registry
      examples: [reg delete 'HKCU\Software\Acme' /f]
      not: [reg query 'HKCU\Software\Acme']
      safer: [reg query *]

format|format.com:
  forms:
    - effect: wipe-disk
      when: $1
      reason: it erases a volume
      examples: ["format D: /q"]
      not: [format]
