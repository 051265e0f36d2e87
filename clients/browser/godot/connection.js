import { bytesOf, Reader, Writer } from "../bytes.js";
import { encodeArguments, readArguments } from "./values.js";

/** @import { RpcNode } from "./node.js" */

const [CALL, ANNOUNCE, CONFIRM] = [0, 1, 2];
const WIDE_METHOD = 64;
const RAW = 128;
const LONG_FORM = 2 ** 31;

/** The two sides declare different methods on a node, so its ids would mean different things. */
export class MismatchError extends Error {
  /** @param {RpcNode} node */
  constructor(node) {
    super(`the methods of ${node.path} differ between this page and the server`);
  }
}

/** Turns calls into the packets of Godot's high-level multiplayer, and back. See docs/protocol.md. */
export class Connection {
  /** @type {Set<RpcNode>} The nodes whose method lists the server has agreed to. */
  confirmed = new Set();

  #send;
  #nodes;
  /** @type {RpcNode[]} A node's id in our calls is its place here, from 1. */
  #announced = [];
  /** @type {Map<number, RpcNode>} */
  #theirs = new Map();

  /**
   * @param {(packet: Uint8Array<ArrayBuffer>) => void} send
   * @param {RpcNode[]} nodes
   */
  constructor(send, nodes) {
    this.#send = send;
    this.#nodes = nodes;
  }

  /** @type {(node: RpcNode, methodId: number, args: unknown[]) => void} */
  call(node, methodId, args) {
    if (!this.#announced.includes(node)) {
      const id = this.#announced.push(node);
      const head = new Writer().integers(1, ANNOUNCE).raw(terminated(node.checksum));
      this.#send(head.integers(4, id).raw(terminated(node.path)).finish());
    }
    const [first] = args;
    const soleBytes = args.length === 1 && first instanceof Uint8Array && first.length > 0 ? first : null;
    const body = soleBytes ?? (args.length > 0 ? encodeArguments(args) : new Uint8Array());
    const methodSize = methodId > 255 ? 2 : 1;
    const flags = (soleBytes || args.length === 0 ? RAW : 0) | (methodSize === 2 ? WIDE_METHOD : 0);

    const isShort = this.confirmed.has(node);
    const target = isShort ? this.#announced.indexOf(node) + 1 : LONG_FORM + 5 + methodSize + body.length;
    const width = Number(target > 0xff) + Number(target > 0xffff);
    const out = new Writer().integers(1, flags | (width << 4)).integers(1 << width, target);
    out.integers(methodSize, methodId).raw(body);
    this.#send((isShort ? out : out.raw(terminated(node.path))).finish());
  }

  /**
   * Runs the handler of a call. Calls to nodes that this page lacks are dropped.
   * @param {Uint8Array} bytes
   */
  receive(bytes) {
    const packet = new Reader(bytes);
    const first = packet.unsigned(1);
    const command = first & 7;
    if (command === CALL) this.#receiveCall(first, packet);
    if (command === ANNOUNCE) this.#receiveAnnouncement(packet);
    if (command === CONFIRM) this.#receiveConfirmation(packet);
  }

  /** @type {(first: number, packet: Reader) => void} */
  #receiveCall(first, packet) {
    const target = packet.unsigned(1 << ((first >> 4) & 3));
    const methodId = packet.unsigned(first & WIDE_METHOD ? 2 : 1);
    const isLong = target >= LONG_FORM;
    const body = packet.take(isLong ? target - LONG_FORM - packet.offset : packet.left);
    const node = isLong ? this.#nodeAtPath(packet) : this.#theirs.get(target);
    const rawArguments = body.length > 0 ? [body] : [];
    node?.handlers.get(node.methods[methodId])?.(...(first & RAW ? rawArguments : readArguments(new Reader(body))));
  }

  /** @param {Reader} packet */
  #receiveAnnouncement(packet) {
    const checksum = packet.text(32);
    packet.skip(1);
    const id = packet.unsigned(4);
    const node = this.#nodeAtPath(packet);
    if (!node) return;
    if (checksum !== node.checksum) throw new MismatchError(node);
    this.#theirs.set(id, node);
    this.#send(new Writer().integers(1, CONFIRM, 1).integers(4, id).finish());
  }

  /** @param {Reader} packet */
  #receiveConfirmation(packet) {
    const matched = packet.unsigned(1) !== 0;
    const node = this.#announced[packet.unsigned(4) - 1];
    if (!node) return;
    if (!matched) throw new MismatchError(node);
    this.confirmed.add(node);
  }

  /** @param {Reader} packet at the path that ends it */
  #nodeAtPath(packet) {
    const path = packet.text(packet.left - 1);
    return this.#nodes.find((node) => node.path === path);
  }
}

/** @param {string} text */
const terminated = (text) => bytesOf(`${text}\0`);
