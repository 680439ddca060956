@echo off
rem Double-click this on Windows. It finds a Python for start.py, and keeps the window open after a failure.
setlocal
set "launcher=py -3"
%launcher% -V >nul 2>nul
if errorlevel 1 set "launcher=python"
%launcher% -V >nul 2>nul
if errorlevel 1 goto no_python
%launcher% "%~dp0start.py" %*
if errorlevel 1 goto failed
exit /b 0

:no_python
chcp 65001 >nul
echo Install the 64-bit Python 3.13 from python.org, and start again.
echo 请从 python.org 安装 64 位的 Python 3.13，然后重新启动。

:failed
pause
exit /b 1
