import { md5 } from "./md5.js";

/** The counterpart of a Godot node with @rpc methods. It outlives connections. */
export class RpcNode {
  /** @type {Map<string, (...args: any[]) => void>} */
  handlers = new Map();
  /** @type {import("./connection.js").Connection | null} */
  connection = null;

  /**
   * @param {string} path under /root
   * @param {string[]} methods all of them, whichever side calls them
   */
  constructor(path, methods) {
    this.path = path;
    /** In the order of their ids. */
    this.methods = [...methods].sort();
    this.checksum = md5(this.methods.join(""));
  }

  /**
   * Says what to do when the server calls a method.
   * @param {string} method
   * @param {(...args: any[]) => void} handler
   */
  on(method, handler) {
    this.#id(method);
    this.handlers.set(method, handler);
  }

  /**
   * Calls a method on the server. While there is no connection, it does nothing.
   * @param {string} method
   * @param {...unknown} args
   */
  call(method, ...args) {
    const id = this.#id(method);
    this.connection?.call(this, id, args);
  }

  /** @param {string} method */
  #id(method) {
    const id = this.methods.indexOf(method);
    if (id < 0) throw new Error(`${this.path} does not declare ${method}`);
    return id;
  }
}
