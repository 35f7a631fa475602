@echo off
rem Starts kpart. KPART_OPTS adds JVM options; KPART_CLASSPATH adds jars.
setlocal
set "KPART_JAVA=java"
if defined JAVA_HOME set "KPART_JAVA=%JAVA_HOME%\bin\java.exe"
set "KPART_JARS=%~dp0..\lib\kpart.jar"
if defined KPART_CLASSPATH set "KPART_JARS=%KPART_JARS%;%KPART_CLASSPATH%"
"%KPART_JAVA%" %KPART_OPTS% -cp "%KPART_JARS%" dev.kpart.cli.internal.Main %*
exit /b %ERRORLEVEL%
