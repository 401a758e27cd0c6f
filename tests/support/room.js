// A room in place of the microphone. A test speaks into it when it chooses, and whatever the page
// plays comes back into it a little later, as it does from a phone's loudspeaker.
{
  let context;
  let air;
  const connect = AudioNode.prototype.connect;

  const open = () => {
    if (context) return;
    context = new AudioContext();
    air = new GainNode(context);
    const buffer = context.createBuffer(1, 64000, 16000);
    buffer.getChannelData(0).forEach((_, at, hiss) => (hiss[at] = (Math.random() - 0.5) / 600));
    const hiss = new AudioBufferSourceNode(context, { buffer, loop: true });
    connect.call(hiss, air);
    hiss.start();
  };

  // On the prototype: WebKit forgets what is set on the object when it collects garbage.
  MediaDevices.prototype.getUserMedia = async () => {
    open();
    return connect.call(air, context.createMediaStreamDestination()).stream;
  };

  AudioNode.prototype.connect = function (target, ...rest) {
    if (target instanceof AudioDestinationNode) {
      open();
      const { stream } = connect.call(this, this.context.createMediaStreamDestination());
      const echo = new DelayNode(context, { delayTime: 0.1 });
      connect.call(connect.call(context.createMediaStreamSource(stream), echo), air);
      window.soundsPlayed++;
    }
    return connect.call(this, target, ...rest);
  };

  window.soundsPlayed = 0;
  window.speakInRoom = async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const buffer = await context.decodeAudioData(bytes.buffer);
    const source = new AudioBufferSourceNode(context, { buffer });
    connect.call(source, air);
    source.start(context.currentTime + 0.3);
  };

  window.wakeLocks = 0;
  (navigator.wakeLock ?? {}).request = async () => {
    window.wakeLocks++;
    return { release: () => window.wakeLocks-- };
  };
}
