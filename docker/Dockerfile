# The stayput command line. Run `mvn package` first, and build from the repository's root:
#   docker build -f docker/Dockerfile -t stayput .
FROM eclipse-temurin:17-jre

RUN useradd --uid 10001 --create-home stayput
COPY streams-app/target/lib /opt/stayput/lib
COPY streams-app/target/stayput-app.jar NOTICE /opt/stayput/
COPY streams-app/src/dist/stayput /opt/stayput/bin/

ENV LC_ALL=C.UTF-8 PATH=/opt/stayput/bin:$PATH
USER 10001
WORKDIR /home/stayput
ENTRYPOINT ["stayput"]
CMD ["--help"]
