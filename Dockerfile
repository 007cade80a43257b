FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
COPY --from=build /app /app
RUN ln -s /app/dist/cli/main.cjs /usr/local/bin/freshet && chmod +x /app/dist/cli/main.cjs \
  && install -d -o node -g node /data
USER node
# The default data folder is then /data/freshet-data.
WORKDIR /data
EXPOSE 8380
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8380/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["freshet"]
CMD ["start", "--host", "0.0.0.0"]
