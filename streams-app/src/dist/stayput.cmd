@echo off
rem Runs the Stayput command line.
rem
rem   JAVA_HOME   the Java to use (17 or later); otherwise the java on PATH
rem   JAVA_OPTS   options for the JVM, such as -Xmx4g
rem   CLASSPATH   extra jars, such as a SASL login module
setlocal DisableDelayedExpansion

set "STAYPUT_JAVA=java.exe"
if defined JAVA_HOME set "STAYPUT_JAVA=%JAVA_HOME:"=%\bin\java.exe"
"%STAYPUT_JAVA%" -version >nul 2>&1 || goto nojava

set "STAYPUT_JARS=%~dp0..\stayput-app.jar;%~dp0..\lib\*"
if defined CLASSPATH set "STAYPUT_JARS=%STAYPUT_JARS%;%CLASSPATH%"

"%STAYPUT_JAVA%" --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow %JAVA_OPTS% -cp "%STAYPUT_JARS%" io.stayput.app.cli.Stayput %*
exit /b %ERRORLEVEL%

:nojava
>&2 echo Cannot run "%STAYPUT_JAVA%". Install Java 17 or later, and put it on PATH or in JAVA_HOME.
exit /b 1
