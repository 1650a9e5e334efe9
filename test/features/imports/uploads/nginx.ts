import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { eventually, findProgram, freePort } from "../../../support/programs";

/** Runs nginx with TLS in front of `upstream`, with the manual's settings. Its files go in a folder under `home`. */
export async function startNginx(home: string, upstream: string) {
  const folder = fs.mkdtempSync(path.join(home, "nginx-"));
  const port = await freePort();
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const [, location] = /```nginx\n([^`]+)```/.exec(fs.readFileSync("docs/deployment.md", "utf8"))!;
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  fs.writeFileSync(
    path.join(folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        ${location!.replace("http://127.0.0.1:3000", upstream)}
      }
    }`,
  );
  let child;
  const nginx = {
    url: `https://127.0.0.1:${port}`,
    async start() {
      child = spawn(findProgram("nginx")!, ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "ignore" });
      await eventually("nginx to listen", async () => {
        const socket = net.connect(port, "127.0.0.1");
        return once(socket, "connect").finally(() => socket.destroy());
      });
    },
    async stop() {
      if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
    },
  };
  await nginx.start();
  return nginx;
}
